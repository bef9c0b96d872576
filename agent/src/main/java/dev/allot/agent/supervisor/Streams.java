package dev.allot.agent.supervisor;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.allot.agent.linux.Buffer;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Spawner;
import dev.allot.agent.linux.Tty;
import dev.allot.api.terminal.Pty;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The supervisor's ends of a command's standard streams: a pseudo-terminal, or three pipes. A
 * command whose output is not collected waits, as on any pipe.
 */
final class Streams {
  /** What has been read since the last time. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Collected(byte[] stdout, byte[] stderr) {}

  private static final int FULL_BYTES = 192 << 10;

  /** Enough for the largest pipe; a bound in case a process in the background goes on writing. */
  private static final int MOST_FINAL_BYTES = FULL_BYTES + (2 << 20);

  /** A terminal's end of input counts for one read, and a pipe's for all, so it is repeated. */
  private static final long END_AGAIN_MILLIS = 200;

  private static final byte INTERRUPT_KEY = 3;
  private static final byte END_KEY = 4;
  private static final int F_DUPFD = 0;
  private static final int NONE = -1;
  private static final Buffer BUFFER = new Buffer(64 << 10);

  private final EventLoop loop;
  private final @Nullable Pty pty;
  private final Runnable onChange;
  private final List<Integer> owned = new ArrayList<>();
  private final Map<Integer, ByteArrayOutputStream> outputs = new HashMap<>();
  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private ByteBuffer unwritten = ByteBuffer.allocate(0);
  private int input = NONE;
  private boolean inputEnded;

  Streams(EventLoop loop, @Nullable Pty pty, Runnable onChange) {
    this.loop = loop;
    this.pty = pty;
    this.onChange = onChange;
  }

  boolean isPty() {
    return pty != null;
  }

  /**
   * Adds the command's three ends to {@code ends}, for the caller to close.
   *
   * @param relayed whether the command only passes bytes on to a terminal of its own
   */
  void open(boolean relayed, List<Integer> ends) throws Spawner.Failure {
    try {
      if (pty != null) {
        openPty(pty, relayed, ends);
      } else {
        input = openPipe(1, ends);
        outputs.put(openPipe(0, ends), stdout);
        outputs.put(openPipe(0, ends), stderr);
      }
    } catch (IOException e) {
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN, "cannot open a terminal: " + e.getMessage());
    }
    watchOutputs();
  }

  boolean hasOutput() {
    return held() > 0;
  }

  Collected collect() {
    Collected collected = new Collected(stdout.toByteArray(), stderr.toByteArray());
    stdout.reset();
    stderr.reset();
    watchOutputs();
    return collected;
  }

  void addError(byte[] text) {
    stderr.writeBytes(text);
  }

  boolean wantsInput() {
    return !unwritten.hasRemaining();
  }

  /** Only while it {@link #wantsInput}. What nobody can read any more is dropped. */
  void write(ByteBuffer bytes) {
    unwritten = bytes;
    flush();
  }

  boolean hasInputEnded() {
    return inputEnded;
  }

  void endInput() {
    if (!inputEnded) {
      inputEnded = true;
      flush();
    }
  }

  /** Only for a pseudo-terminal. */
  void pressInterrupt() {
    press(INTERRUPT_KEY);
  }

  void resize(int rows, int columns) {
    if (pty != null && input != NONE) {
      new Tty(input).resize(rows, columns);
    }
  }

  /** Takes in what is left to read, and closes. The session of a pseudo-terminal gets HUP. */
  void close() {
    for (int output : List.copyOf(outputs.keySet())) {
      while (held() < MOST_FINAL_BYTES && copy(output)) {
        // Until it is empty.
      }
    }
    owned.forEach(loop::close);
    owned.clear();
    outputs.clear();
    input = NONE;
    unwritten = ByteBuffer.allocate(0);
  }

  private void openPty(Pty wanted, boolean relayed, List<Integer> ends) throws IOException {
    Tty master = Tty.openMaster();
    outputs.put(own(master.descriptor()), stdout);
    input = own(Libc.FCNTL.require(master.descriptor(), F_DUPFD, 0));
    // With no peer open the master would be ready for ever, with nothing to read.
    own(master.openPeer());
    master.resize(wanted.rows(), wanted.columns());
    Tty.Modes modes = requireNonNull(master.modes()).unicode();
    master.set(relayed ? modes.raw() : wanted.plain() ? modes.plain() : modes);
    while (ends.size() < 3) {
      ends.add(master.openPeer());
    }
  }

  /** Returns the end that is kept: 0 reads and 1 writes. */
  private int openPipe(int kept, List<Integer> ends) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pipe = arena.allocate(JAVA_INT, 2);
      Libc.PIPE2.require(pipe.address(), 0);
      ends.add(pipe.getAtIndex(JAVA_INT, 1 - kept));
      int end = own(pipe.getAtIndex(JAVA_INT, kept));
      Libc.FCNTL.call(end, Libc.F_SETFL, Libc.O_NONBLOCK);
      return end;
    }
  }

  private int own(int descriptor) {
    owned.add(descriptor);
    return descriptor;
  }

  private void release(int descriptor) {
    owned.remove(Integer.valueOf(descriptor));
    loop.close(descriptor);
  }

  private int held() {
    return stdout.size() + stderr.size();
  }

  private void watchOutputs() {
    for (int output : outputs.keySet()) {
      loop.watch(output, EventLoop.READABLE, () -> readable(output));
    }
  }

  private void readable(int output) {
    if (held() >= FULL_BYTES) {
      outputs.keySet().forEach(loop::unwatch);
    } else if (copy(output)) {
      onChange.run();
    }
  }

  private boolean copy(int output) {
    int count = BUFFER.read(output);
    if (count > 0) {
      byte[] bytes = new byte[count];
      BUFFER.bytes().get(bytes);
      requireNonNull(outputs.get(output)).writeBytes(bytes);
    } else if (count != -Libc.EAGAIN) {
      outputs.remove(output);
      release(output);
    }
    return count > 0;
  }

  private void flush() {
    int result = 1;
    while (input != NONE && unwritten.hasRemaining() && result > 0) {
      result = BUFFER.write(input, unwritten);
    }
    if (result == -Libc.EAGAIN) {
      loop.watch(input, EventLoop.WRITABLE, this::writable);
      return;
    }
    unwritten = ByteBuffer.allocate(0);
    loop.unwatch(input);
    if (inputEnded && pty != null) {
      repeatEnd();
    } else if (inputEnded && input != NONE) {
      release(input);
      input = NONE;
    }
  }

  private void writable() {
    flush();
    onChange.run();
  }

  private void repeatEnd() {
    if (input != NONE) {
      press(END_KEY);
      loop.after(END_AGAIN_MILLIS, this::repeatEnd);
    }
  }

  private void press(byte key) {
    if (input != NONE) {
      BUFFER.write(input, ByteBuffer.wrap(new byte[] {key}));
    }
  }
}
