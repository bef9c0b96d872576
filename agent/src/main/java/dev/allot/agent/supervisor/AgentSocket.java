package dev.allot.agent.supervisor;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.allot.agent.linux.Buffer;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The connection to one agent at a time. It never blocks, so a stalled agent delays no kill. */
final class AgentSocket {
  private static final short AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int ADDRESS_BYTES = 110;
  private static final int BACKLOG = 8;
  private static final int NONE = -1;

  private final EventLoop loop;
  private final Consumer<Request> onRequest;
  private final int listener = Libc.SOCKET.require(AF_UNIX, SOCK_STREAM | Libc.O_NONBLOCK, 0);
  private final Buffer buffer = new Buffer(64 << 10);
  private Wire wire = new Wire();
  private ByteBuffer unsent = ByteBuffer.allocate(4096);
  private int agent = NONE;
  private boolean hungUp;
  private boolean congested;

  /** Listens in the current directory. */
  AgentSocket(EventLoop loop, Consumer<Request> onRequest) throws IOException {
    this.loop = loop;
    this.onRequest = onRequest;
    Files.deleteIfExists(Path.of(DataDirectory.SOCKET));
    MemorySegment address = Arena.global().allocate(ADDRESS_BYTES, 2);
    address.set(JAVA_SHORT, 0, AF_UNIX);
    address.setString(2, DataDirectory.SOCKET);
    Libc.BIND.require(listener, address.address(), ADDRESS_BYTES);
    Libc.LISTEN.require(listener, BACKLOG);
    loop.watch(listener, EventLoop.READABLE, this::accept);
  }

  boolean hasAgent() {
    return agent != NONE && !hungUp;
  }

  /** Whether an agent has just left. It waits for {@link #flush} or for this process to exit. */
  boolean hungUp() {
    return hungUp;
  }

  /** With no agent the report is dropped; the next one is told everything anew. */
  void send(Report report) {
    if (hasAgent()) {
      ByteBuffer frame = Wire.encode(report);
      unsent = Encoder.withRoom(unsent, frame.remaining()).put(frame);
    }
  }

  void flush() {
    if (hungUp) {
      drop();
    } else if (unsent.position() > 0) {
      unsent.flip();
      int written = 1;
      while (unsent.hasRemaining() && written > 0) {
        written = buffer.write(agent, unsent);
      }
      unsent.compact();
      if (congested != (written == -Libc.EAGAIN)) {
        congested = !congested;
        loop.watch(agent, EventLoop.READABLE | (congested ? EventLoop.WRITABLE : 0), this::read);
      }
    }
  }

  private void accept() {
    int caller = Libc.ACCEPT4.call(listener, 0, 0, Libc.O_NONBLOCK);
    if (caller < 0) {
      return;
    }
    while (hasAgent() && read()) {
      // The last agent may be dead, with its hang-up still unread.
    }
    buffer.write(caller, Wire.encode(new Report.Greeting(Wire.VERSION, hasAgent())));
    if (hasAgent()) {
      Libc.CLOSE.call(caller);
    } else {
      drop();
      agent = caller;
      loop.watch(agent, EventLoop.READABLE, this::read);
    }
  }

  private boolean read() {
    int count = buffer.read(agent);
    if (count > 0) {
      wire.requests(buffer.bytes()).forEach(onRequest);
    } else if (count != -Libc.EAGAIN) {
      hungUp = true;
    }
    return count > 0;
  }

  private void drop() {
    if (agent != NONE) {
      loop.close(agent);
    }
    agent = NONE;
    hungUp = false;
    congested = false;
    wire = new Wire();
    unsent.clear();
  }
}
