package dev.allot.server.access;

import java.util.concurrent.TimeUnit;

/** What one caller is using of their limits. */
final class Meter {
  /** How many seconds' worth of requests may come at once. */
  private static final int BURST_SECONDS = 5;

  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** When the requests so far would have been over, had they come at exactly the rate. */
  private long paidUntil = System.nanoTime();

  private int streams;

  /** Counts some requests and returns 0, or counts none and returns the seconds to wait. */
  synchronized long spend(int requests, int rate) {
    long now = System.nanoTime();
    long owed = Math.max(0, paidUntil - now);
    long early = owed - BURST_SECONDS * SECOND_NANOS;
    if (early >= 0) {
      return early / SECOND_NANOS + 1;
    }
    paidUntil = now + owed + requests * SECOND_NANOS / rate;
    return 0;
  }

  synchronized boolean openStream(int most) {
    if (streams >= most) {
      return false;
    }
    streams++;
    return true;
  }

  synchronized void closeStream() {
    streams--;
  }
}
