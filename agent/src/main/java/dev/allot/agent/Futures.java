package dev.allot.agent;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Timed waits for the agent's own threads, which nobody interrupts. */
final class Futures {
  private Futures() {}

  /** Waits for at most so long, and returns whether the future is done. */
  static boolean completes(Future<?> future, long millis) {
    try {
      future.get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException | ExecutionException | InterruptedException e) {
      return future.isDone();
    }
  }
}
