package dev.allot.core.cluster;

import dev.allot.core.Millis;
import dev.allot.core.event.Reason;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.StopCause;
import dev.allot.core.view.AttemptView;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One member of one start of a task, on a node. */
public final class Attempt {
  /** How long an attempt may outlive its kill before nothing counts on its room. */
  private static final long STUCK_AFTER = 2 * Millis.MINUTE;

  public static final Comparator<Attempt> BY_ID =
      Comparator.<Attempt>comparingLong(attempt -> attempt.id.job())
          .thenComparingInt(attempt -> attempt.id.task());

  /**
   * An order to stop.
   *
   * @param firstPlan the first plan that could count on this room: for a victim, the one that took
   *     it
   * @param reason set for a victim
   * @param forQueue a victim's claimant's queue
   */
  public record Stop(
      StopCause cause,
      long killAt,
      long firstPlan,
      @Nullable Reason reason,
      @Nullable String forQueue) {
    public boolean isFor(Plan plan) {
      return reason != null && firstPlan == plan.id();
    }
  }

  private final Task task;
  private final AttemptId id;
  private final Node node;
  private final List<Integer> gpus;
  private final long startedAt;

  Stage stage = Stage.PENCILLED;
  long savedAt;
  boolean healthy;
  @Nullable Stop stop;
  int indexOnNode;

  Attempt(Task task, AttemptId id, Node node, List<Integer> gpus, long startedAt) {
    this.gpus = gpus;
    this.task = task;
    this.id = id;
    this.node = node;
    this.startedAt = startedAt;
    this.savedAt = startedAt;
  }

  public Task task() {
    return task;
  }

  public Job job() {
    return task.job();
  }

  public AttemptId id() {
    return id;
  }

  public Node node() {
    return node;
  }

  public List<Integer> gpus() {
    return gpus;
  }

  public Stage stage() {
    return stage;
  }

  public boolean isLive() {
    return stage != Stage.AWAITING_GANG && stage != Stage.WAITING;
  }

  public long startedAt() {
    return startedAt;
  }

  /** Its last checkpoint, or its start. */
  public long savedAt() {
    return savedAt;
  }

  /** Whether it is a service's, fit to serve, and not told to stop. */
  public boolean isHealthy() {
    return healthy && stage == Stage.RUNNING;
  }

  public @Nullable Stop stop() {
    return stop;
  }

  /** When its room is due back, by its kill or its time limit. */
  public long endsBy() {
    if (stop != null) {
      return stage == Stage.STUCK ? Millis.NEVER : stop.killAt();
    }
    return Millis.after(startedAt, job().spec().timeLimit());
  }

  /** When the scheduler must next look at it: at its time limit, or when it counts as stuck. */
  public long dueAt() {
    return Millis.after(endsBy(), stop == null ? 0 : STUCK_AFTER);
  }

  /** {@code gangNodes} is passed in so that a gang's members can share one list. */
  AttemptView view(List<String> gangNodes) {
    return new AttemptView(
        id,
        node.name(),
        gpus,
        startedAt,
        savedAt,
        stop == null ? null : new AttemptView.Stop(stop.cause(), stop.killAt()),
        gangNodes,
        isHealthy());
  }
}
