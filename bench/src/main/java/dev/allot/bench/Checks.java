package dev.allot.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A figure counts only if the work behind it was done. */
public final class Checks {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);

  private Checks() {}

  public static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  /** Looks less often as time passes, so that a timed wait is at most 2% too long. */
  public static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      check(waited < PATIENCE.toNanos(), "gave up waiting for " + what);
      LockSupport.parkNanos(Math.max(SHORTEST_PAUSE.toNanos(), waited / 50));
    }
  }
}
