package dev.allot.server;

import java.time.Duration;

/**
 * History goes when it is older than {@code age} or beyond its count, whichever comes first.
 *
 * @param jobs finished jobs, with their attempts
 * @param preemptions entries of the ledger
 */
public record Retention(Duration age, long jobs, long events, long preemptions) {
  public static final Retention DEFAULT =
      new Retention(Duration.ofDays(30), 1_000_000, 5_000_000, 1_000_000);
}
