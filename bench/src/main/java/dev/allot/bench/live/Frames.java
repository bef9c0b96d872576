package dev.allot.bench.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A client's end of a WebSocket, for text. Its mask is zero, which costs nothing to apply. */
public final class Frames {
  private static final int LAST = 0x80;
  private static final int MASKED = 0x80;
  private static final int TEXT = 1;
  private static final int CLOSE = 8;
  private static final int PING = 9;
  private static final int PONG = 10;

  private final DataInputStream in;
  private final OutputStream out;

  Frames(DataInputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  public void send(String text) throws IOException {
    send(TEXT, text.getBytes(UTF_8));
  }

  private synchronized void send(int kind, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(14 + payload.length).put((byte) (LAST | kind));
    if (payload.length < 126) {
      frame.put((byte) (MASKED | payload.length));
    } else if (payload.length < 1 << 16) {
      frame.put((byte) (MASKED | 126)).putShort((short) payload.length);
    } else {
      frame.put((byte) (MASKED | 127)).putLong(payload.length);
    }
    frame.putInt(0).put(payload);
    out.write(frame.array(), 0, frame.position());
  }

  /** The next whole message. */
  public String receive() throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    while (true) {
      int head = in.readUnsignedByte();
      int length = in.readUnsignedByte();
      byte[] payload =
          new byte
              [length == 127
                  ? (int) in.readLong()
                  : length == 126 ? in.readUnsignedShort() : length];
      in.readFully(payload);
      switch (head & 0xf) {
        case CLOSE -> throw new EOFException("the server hung up");
        case PING -> send(PONG, payload);
        default -> {
          message.write(payload);
          if ((head & LAST) != 0) {
            return message.toString(UTF_8);
          }
        }
      }
    }
  }
}
