package dev.allot.agent;

import dev.allot.core.Millis;
import java.util.random.RandomGenerator;

/**
 * How long an agent waits between two dials. About a second is soon enough to find a new leader,
 * and spreads a cluster's handshakes; in a long outage agents dial a quarter as often.
 */
final class Backoff {
  private static final long LOCAL_MILLIS = 25;
  private static final long TAKEOVER_MILLIS = Millis.SECOND;
  private static final long LONGEST_MILLIS = 4 * Millis.SECOND;

  private Backoff() {}

  /**
   * @param local whether the server is on loopback, where there is no crowd
   */
  static long millis(long outageMillis, boolean local, RandomGenerator random) {
    long early =
        local ? Math.clamp(outageMillis / 3, LOCAL_MILLIS, TAKEOVER_MILLIS) : TAKEOVER_MILLIS;
    long mean = Math.clamp(outageMillis / 15, early, LONGEST_MILLIS);
    return random.nextLong(mean / 2, mean * 3 / 2);
  }

  /** After a refusal, which lasts until an operator acts. */
  static long refusedMillis(RandomGenerator random) {
    return millis(Long.MAX_VALUE, false, random);
  }
}
