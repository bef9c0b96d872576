package dev.allot.core.figures;

import dev.allot.core.Millis;
import dev.allot.core.event.Reason;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;

/**
 * One queue's numbers. Loads, asks and counters include the queues below it.
 *
 * @param path {@link QueueConfig#ROOT} for the top of the tree
 * @param guarantee in force: percentages resolved, and the children's sum where none is stated
 * @param limit only the limited resources; zero is a real limit
 * @param dominantShare the largest fraction of the cluster that its attempts have of any resource
 */
public record QueueFigures(
    String path,
    boolean leaf,
    double weight,
    Policy policy,
    PreemptionSettings settings,
    Resources guarantee,
    Map<String, Long> limit,
    Resources fairShare,
    Resources steadyShare,
    double dominantShare,
    Gauges now,
    Starvation belowGuarantee,
    Starvation belowFairShare,
    Counters total) {

  /** Some tasks and what they ask for together. */
  public record Load(long tasks, Resources resources) {
    public static final Load NONE = new Load(0, Resources.NONE);

    public Load plus(Load other) {
      return new Load(tasks + other.tasks, resources.plus(other.resources));
    }
  }

  /**
   * What is in the queue now.
   *
   * @param deferred on hold, after another job, or beyond a {@code max_running}; part of no other
   *     load
   * @param waiting with no room yet, including tasks that are backing off
   * @param running every attempt that has room, including those stopping
   * @param stopping the part of {@code running} that has been told to stop, for any cause
   * @param underNotice the part of {@code stopping} that is being preempted
   * @param revocableWaiting like {@code revocableRunning}, part of no other load
   * @param volumes how many, and their disk, which counts against limits only
   * @param coveredWaiting tasks, held ones too, that a guarantee covers and that have not started
   * @param users how many have an unfinished job
   * @param runningJobsByAge running jobs submitted under 1, 1 to 5, 5 to 24 and over 24 hours ago
   */
  public record Gauges(
      Load deferred,
      Load waiting,
      Load held,
      Load running,
      Load stopping,
      Load underNotice,
      Load revocableWaiting,
      Load revocableRunning,
      Load volumes,
      long coveredWaiting,
      int pendingJobs,
      int runningJobs,
      int users,
      List<Integer> runningJobsByAge) {
    public Resources demand() {
      return waiting.resources().plus(held.resources()).plus(running.resources());
    }
  }

  /**
   * A shortfall that has outlasted its timeout. A parent's ask is the larger of its own and its
   * children's sum, its present spell the longest at or below it, and its totals include theirs.
   *
   * @param presentMillis how long the ask has been above 0, or 0
   * @param totalMillis over all spells, the present one included
   * @param spells counted when they begin
   */
  public record Starvation(Resources ask, long presentMillis, long totalMillis, long spells) {}

  /** Preempted attempts of one reason and one (victim's) tier. */
  public record Preemptions(Reason reason, Tier tier, long attempts) {}

  /**
   * Totals since the queue was made. Every key of every map and every pair in {@code preemptions}
   * is present from the start.
   *
   * @param preempted counted when the victim is gone, not at its notice
   * @param jobsEnded by the three final states
   * @param waits from a task's becoming ready to its start
   */
  public record Counters(
      long jobsSubmitted,
      Map<JobState, Long> jobsEnded,
      long attemptsStarted,
      Map<Outcome, Long> attemptsEnded,
      List<Preemptions> preemptions,
      Resources preempted,
      ResourceSeconds lostSuffered,
      ResourceSeconds lostCaused,
      Waits waits) {}

  /**
   * A histogram: one count for each of {@link #BOUNDS_MILLIS} (not cumulative), then one for the
   * rest.
   */
  public record Waits(List<Long> counts, long sumMillis) {
    public static final List<Long> BOUNDS_MILLIS =
        List.of(
            Millis.SECOND,
            10 * Millis.SECOND,
            Millis.MINUTE,
            10 * Millis.MINUTE,
            Millis.HOUR,
            6 * Millis.HOUR,
            Millis.DAY);
  }
}
