package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Buffer;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Spawner;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries one task's output from its pipes to its log, or gives it a file to write to itself. */
final class Output {
  /** How long an attached task waits for a reader that has stopped asking. */
  private static final long READER_PATIENCE_MILLIS = 5 * 60_000;

  /** Enough for the largest pipe; a bound in case some other process was handed its end. */
  private static final int MOST_FINAL_READS = 32;

  private static final int READ_WRITE_FOR_ALL = 0b110_110_110;
  private static final Buffer BUFFER = new Buffer(LogFormat.MAX_FRAME_BYTES);

  private final EventLoop loop;
  private final LogWriter log;
  private final Runnable onGrowth;
  private final Map<Integer, Integer> pipeBySource = new TreeMap<>();
  private long readerCursor;
  private long waitForReaderUntil;
  private boolean attached;
  private @Nullable String fileName;
  private EventLoop.@Nullable Timer pause;

  Output(EventLoop loop, LogWriter log, boolean attached, Runnable onGrowth) {
    this.loop = loop;
    this.log = log;
    this.attached = attached;
    this.onGrowth = onGrowth;
    waitForReaderUntil = loop.now() + READER_PATIENCE_MILLIS;
  }

  LogWriter log() {
    return log;
  }

  /** Returns the end for the task to write to, which the caller closes. */
  int openPipe(int source) throws Spawner.Failure {
    Pipe pipe = Pipe.open();
    pipeBySource.put(source, pipe.readEnd());
    watch(source, pipe.readEnd());
    return pipe.writeEnd();
  }

  /** Returns a descriptor for the task to write to, which the caller closes. */
  int openFile(String path) throws Spawner.Failure {
    try (Arena arena = Arena.ofConfined()) {
      // A FIFO with no reader must fail rather than block the supervisor.
      int flags = Libc.O_WRONLY | Libc.O_CREAT | Libc.O_NOCTTY | Libc.O_NONBLOCK;
      int file = Libc.OPEN.call(Libc.text(arena, path), flags, READ_WRITE_FOR_ALL);
      if (file < 0) {
        throw new Spawner.Failure("cannot open the output file " + path, -file);
      }
      Libc.FCNTL.call(file, Libc.F_SETFL, Libc.O_APPEND);
      fileName = path;
      return file;
    }
  }

  /** Apart from {@link #openFile}, whose caller may lack the right to write the log. */
  void noteFile() {
    if (fileName != null) {
      log.note("the output is in " + fileName);
    }
  }

  /** A follower has read everything before the cursor. */
  void readUpTo(long cursor) {
    readerCursor = Math.max(readerCursor, cursor);
    waitForReaderUntil = loop.now() + READER_PATIENCE_MILLIS;
    resume();
  }

  /** From now on the task never waits for a reader. */
  void detach() {
    attached = false;
    resume();
  }

  /** Takes in what is left in the pipes. The last segment grows past its size to hold that. */
  void drain() {
    detach();
    for (int source : List.copyOf(pipeBySource.keySet())) {
      int reads = 0;
      while (reads < MOST_FINAL_READS && copy(source)) {
        reads++;
      }
      closePipe(source);
    }
  }

  private void watch(int source, int pipe) {
    loop.watch(pipe, EventLoop.READABLE, () -> readable(source));
  }

  private void readable(int source) {
    if (log.isSegmentFull()) {
      long patience = waitForReaderUntil - loop.now();
      if (attached && patience > 0 && log.wouldOvertake(readerCursor)) {
        pipeBySource.values().forEach(loop::unwatch);
        pause = loop.after(patience, this::resume);
        return;
      }
      log.startSegment();
    }
    if (copy(source)) {
      onGrowth.run();
    }
  }

  private boolean copy(int source) {
    Integer pipe = pipeBySource.get(source);
    int count = pipe == null ? 0 : BUFFER.read(pipe);
    if (count > 0) {
      log.write(source, BUFFER.bytes());
    } else if (count != -Libc.EAGAIN) {
      closePipe(source);
    }
    return count > 0;
  }

  private void closePipe(int source) {
    Integer pipe = pipeBySource.remove(source);
    if (pipe != null) {
      loop.close(pipe);
    }
  }

  private void resume() {
    if (pause != null) {
      pause.cancel();
      pause = null;
      pipeBySource.forEach(this::watch);
    }
  }
}
