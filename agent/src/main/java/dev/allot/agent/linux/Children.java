package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * This process's children, among them every descendant that loses its parent. Only the loop's
 * thread reaps, so there a child's pid cannot be reused until it has been reported.
 */
public final class Children {
  private static final int PR_SET_CHILD_SUBREAPER = 36;
  private static final int WNOHANG = 1;
  private static final int WEXITED_WNOWAIT = 0x1000004;
  private static final int SIGINFO_BYTES = 128;

  private final int self = (int) ProcessHandle.current().pid();
  private final int wakeUp = Libc.EVENTFD.require(0, Libc.O_NONBLOCK);
  private final MemorySegment word = Arena.global().allocate(JAVA_LONG);
  private final Semaphore worthWaiting = new Semaphore(0);
  private final Consumer<Map<Integer, Integer>> onExits;

  /** {@code onExits} is given exit codes by pid; death by a signal is 128 plus its number. */
  public Children(EventLoop loop, Consumer<Map<Integer, Integer>> onExits) throws IOException {
    this.onExits = onExits;
    Libc.PRCTL.require(PR_SET_CHILD_SUBREAPER, 1);
    if (!ProcessInfo.canListChildren(self)) {
      throw new IOException("the agent needs /proc, and a kernel with CONFIG_PROC_CHILDREN");
    }
    loop.watch(wakeUp, EventLoop.READABLE, this::wokenUp);
    Thread.ofPlatform().name("children").daemon().start(this::awaitExits);
  }

  /** To be called after each spawn. */
  public void expectExit() {
    worthWaiting.release();
  }

  /** Reports the children that have exited by now. */
  public void reap() {
    Map<Integer, Integer> exits = new LinkedHashMap<>();
    for (int pid; (pid = Libc.WAITPID.call(-1, word.address(), WNOHANG)) > 0; ) {
      int status = word.get(JAVA_INT, 0);
      int signal = status & 0x7f;
      exits.put(pid, signal == 0 ? (status >> 8) & 0xff : 128 + signal);
    }
    if (!exits.isEmpty()) {
      onExits.accept(exits);
    }
  }

  /**
   * The children that were adopted rather than spawned. The kernel hands them to the first thread,
   * which in a JVM runs no Java code.
   */
  public List<Integer> adopted() {
    return ProcessInfo.childrenOfThread(self, Integer.toString(self));
  }

  private void wokenUp() {
    Libc.READ.call(wakeUp, word.address(), Long.BYTES);
    reap();
    worthWaiting.release();
  }

  /** Stands in for a signalfd, which needs SIGCHLD blocked in all of the JVM's threads. */
  private void awaitExits() {
    long info = Arena.global().allocate(SIGINFO_BYTES, 8).address();
    long one = Arena.global().allocateFrom(JAVA_LONG, 1).address();
    while (true) {
      worthWaiting.acquireUninterruptibly();
      worthWaiting.drainPermits();
      if (Libc.WAITID.call(0, 0, info, WEXITED_WNOWAIT) == 0) {
        Libc.WRITE.call(wakeUp, one, Long.BYTES);
      }
    }
  }
}
