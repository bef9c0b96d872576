package dev.allot.api.wire;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /queues/history}: samples of one {@code resource} (cpu), oldest first, for up to 16
 * {@code queues} (with commas; {@code root} if left out) over the last {@code span} (10m).
 */
public record UsageHistory(String resource, List<Instant> times, List<Track> queues) {
  /**
   * One queue's amounts at each of the times, to seven digits. They are null while it did not
   * exist.
   *
   * @param waiting what its tasks that have not started ask for
   * @param limit null while it has none; the root's is the cluster's capacity
   */
  public record Track(
      String queue,
      List<@Nullable Float> use,
      List<@Nullable Float> waiting,
      List<@Nullable Float> guarantee,
      List<@Nullable Float> fairShare,
      List<@Nullable Float> limit) {}
}
