package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Buffer;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/** Lets any thread have something done on the loop's. */
final class Mailbox implements Executor {
  private final int bell = Libc.EVENTFD.require(0, Libc.O_NONBLOCK);
  private final long one = Arena.global().allocateFrom(ValueLayout.JAVA_LONG, 1).address();
  private final Buffer rings = new Buffer(Long.BYTES);
  private final Queue<Runnable> actions = new ConcurrentLinkedQueue<>();

  Mailbox(EventLoop loop) throws IOException {
    loop.watch(bell, EventLoop.READABLE, this::empty);
  }

  @Override
  public void execute(Runnable action) {
    actions.add(action);
    Libc.WRITE.call(bell, one, Long.BYTES);
  }

  private void empty() {
    rings.read(bell);
    for (Runnable action; (action = actions.poll()) != null; ) {
      action.run();
    }
  }
}
