package dev.allot.server.store;

import dev.allot.core.Millis;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One server's hold on the lease, as far as its own clocks can tell. They count from before each
 * renewal was sent, so the hold lapses here before the database lets anyone else take it.
 */
public final class Tenure {
  /** Less than the lease lasts, for clocks that run at different rates. */
  private static final long TRUSTED_MILLIS = Lease.MILLIS * 9 / 10;

  /** How long a caller waits for a late renewal. */
  private static final long PATIENCE_MILLIS = 2 * Millis.SECOND;

  /** Only the wall clock counts a machine's suspension, and only the other is never set back. */
  record Moment(long nanos, long millis) {
    static Moment now() {
      return new Moment(System.nanoTime(), System.currentTimeMillis());
    }

    long ageMillis() {
      return Math.max(
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos),
          System.currentTimeMillis() - millis);
    }
  }

  private final long epoch;
  private final CompletableFuture<Void> lost = new CompletableFuture<>();
  private volatile Moment renewed;

  Tenure(long epoch, Moment asked) {
    this.epoch = epoch;
    this.renewed = asked;
  }

  /** That of the only server of a SQLite store, which needs no lease and never lapses. */
  public static Tenure sole() {
    return new Tenure(0, Moment.now());
  }

  public long epoch() {
    return epoch;
  }

  private boolean isCertain() {
    return epoch == 0 || (!lost.isDone() && renewed.ageMillis() < TRUSTED_MILLIS);
  }

  public boolean isLost() {
    return lost.isDone();
  }

  /**
   * Whether no other server can lead now. A renewal that is merely late gets a moment to arrive.
   */
  public boolean confirm() {
    return isCertain() || awaitRenewal();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The actions throw nothing.
  public void whenLost(Runnable action) {
    lost.thenRun(action);
  }

  synchronized void renewed(Moment asked) {
    renewed = asked;
    notifyAll();
  }

  void lose() {
    lost.complete(null);
    synchronized (this) {
      notifyAll();
    }
  }

  private synchronized boolean awaitRenewal() {
    Moment since = Moment.now();
    try {
      while (!isCertain() && !lost.isDone() && since.ageMillis() < PATIENCE_MILLIS) {
        wait(Math.max(1, PATIENCE_MILLIS - since.ageMillis()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return isCertain();
  }
}
