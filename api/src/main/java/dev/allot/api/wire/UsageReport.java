package dev.allot.api.wire;

import dev.allot.core.resource.ResourceSeconds;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What tasks held over a period: {@code GET /usage}.
 *
 * @param since null if the period reaches back to the cluster's beginning
 * @param until no later than the time of the report
 */
public record UsageReport(@Nullable Instant since, Instant until, List<Line> lines) {
  /** What a report's lines are told apart by. */
  public enum By {
    QUEUE,
    USER
  }

  /**
   * The sums for one queue, one user, or one user in one queue.
   *
   * @param queue null unless the report is by queue
   * @param user null unless the report is by user
   * @param revocable whether this is use of lent room, which is never added to other use
   * @param lost the work that preemptions in the period threw away
   */
  public record Line(
      @Nullable String queue,
      @Nullable String user,
      boolean revocable,
      ResourceSeconds used,
      ResourceSeconds lost,
      long preempted) {
    public Line plus(Line other) {
      return new Line(
          queue,
          user,
          revocable,
          used.plus(other.used),
          lost.plus(other.lost),
          preempted + other.preempted);
    }
  }
}
