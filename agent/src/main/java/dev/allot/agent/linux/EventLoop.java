package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeSet;

/** Runs actions, on one thread, when descriptors are ready or timers are due. */
public final class EventLoop {
  public static final int READABLE = 1;
  public static final int WRITABLE = 4;

  private static final int ADD = 1;
  private static final int DELETE = 2;
  private static final int MODIFY = 3;
  private static final int MOST_EVENTS = 64;

  // struct epoll_event is packed on x86-64 alone.
  private static final long DATA_OFFSET = System.getProperty("os.arch").equals("amd64") ? 4 : 8;
  private static final long EVENT_BYTES = DATA_OFFSET + 8;

  private final int epoll = Libc.EPOLL_CREATE1.require(0);
  private final MemorySegment change = Arena.global().allocate(EVENT_BYTES, 8);
  private final MemorySegment ready = Arena.global().allocate(EVENT_BYTES * MOST_EVENTS, 8);
  private final Map<Integer, Runnable> watchers = new HashMap<>();
  private final TreeSet<Timer> timers = new TreeSet<>();
  private final Queue<Runnable> postponed = new ArrayDeque<>();
  private final long origin = System.nanoTime();
  private long timersMade;

  public EventLoop() throws IOException {}

  /** Milliseconds on a clock that is never set. */
  public long now() {
    return (System.nanoTime() - origin) / 1_000_000;
  }

  /** The descriptor must not block, because the action may also be run when it is not ready. */
  public void watch(int descriptor, int events, Runnable action) {
    control(watchers.put(descriptor, action) == null ? ADD : MODIFY, descriptor, events);
  }

  public void unwatch(int descriptor) {
    if (watchers.remove(descriptor) != null) {
      control(DELETE, descriptor, 0);
    }
  }

  public void close(int descriptor) {
    unwatch(descriptor);
    Libc.CLOSE.call(descriptor);
  }

  public Timer after(long millis, Runnable action) {
    Timer timer = new Timer(now() + Math.clamp(millis, 0, Long.MAX_VALUE / 2), action);
    timers.add(timer);
    return timer;
  }

  /** Runs an action after all that the caller of {@link #turn} does about the present turn. */
  public void nextTurn(Runnable action) {
    postponed.add(action);
  }

  /** Waits until there is something to do, and does it. A postponed action is something. */
  public void turn() throws IOException {
    if (!postponed.isEmpty()) {
      while (!postponed.isEmpty()) {
        postponed.remove().run();
      }
      return;
    }
    int timeout = timers.isEmpty() ? -1 : Math.clamp(timers.first().left(), 0, Integer.MAX_VALUE);
    int count = Libc.EPOLL_WAIT.require(epoll, ready.address(), MOST_EVENTS, timeout);
    for (int i = 0; i < count; i++) {
      Runnable action = watchers.get(ready.get(JAVA_INT, i * EVENT_BYTES + DATA_OFFSET));
      if (action != null) {
        action.run();
      }
    }
    while (!timers.isEmpty() && timers.first().left() <= 0) {
      timers.removeFirst().action.run();
    }
  }

  private void control(int operation, int descriptor, int events) {
    change.set(JAVA_INT, 0, events);
    change.set(JAVA_INT, DATA_OFFSET, descriptor);
    try {
      Libc.EPOLL_CTL.require(epoll, operation, descriptor, change.address());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An action that will run once, unless it is cancelled. */
  public final class Timer implements Comparable<Timer> {
    private final long due;
    private final long sequence = timersMade++;
    private final Runnable action;

    private Timer(long due, Runnable action) {
      this.due = due;
      this.action = action;
    }

    public long left() {
      return due - now();
    }

    public void cancel() {
      timers.remove(this);
    }

    @Override
    public int compareTo(Timer other) {
      return due != other.due
          ? Long.compare(due, other.due)
          : Long.compare(sequence, other.sequence);
    }
  }
}
