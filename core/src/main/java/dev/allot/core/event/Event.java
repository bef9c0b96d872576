package dev.allot.core.event;

import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.StopCause;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.storage.Volume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decision or fact, once made. Applying events in order is the only way in which durable state
 * changes, so replaying them rebuilds it. The events of one command must be committed together.
 */
public sealed interface Event {
  /** When it happened. Times never go backwards. */
  long at();

  /** An event about one attempt. */
  sealed interface OfAttempt extends Event {
    AttemptId attempt();

    String node();
  }

  /** An event about one job, but no one attempt. */
  sealed interface OfJob extends Event {
    long job();
  }

  /** An attempt has become a victim. */
  sealed interface Taken extends OfAttempt {
    long plan();

    Reason reason();

    long killAt();
  }

  record QueuesChanged(long at, QueueConfig config) implements Event {}

  /** The store was restored from a backup. Ids skip ahead of those that the lost history used. */
  record Restored(long at, long gap) implements Event {}

  /** A node is new, or has new resources or labels. */
  record NodeJoined(long at, NodeSpec node) implements Event {}

  /** Nothing new starts on a node. With {@code drainBy}, what runs there is moved by then. */
  record NodeCordoned(long at, String node, String reason, @Nullable Long drainBy)
      implements Event {}

  record NodeResumed(long at, String node) implements Event {}

  /** A node has been silent for too long. The attempts that may be replaced end next. */
  record NodeLost(long at, String node) implements Event {}

  record NodeReturned(long at, String node) implements Event {}

  /** A node is gone for good. Its attempts have ended in the events just before. */
  record NodeRemoved(long at, String node) implements Event {}

  /** A volume is new, or has a new node or state. */
  record VolumeChanged(long at, Volume volume) implements Event {}

  record VolumeRemoved(long at, String name) implements Event {}

  /** A job was accepted. Ids rise from 1, and the spec's resources are filled in. */
  record Submitted(long at, long job, JobSpec spec) implements OfJob {}

  /**
   * A job's waiting tasks are cancelled; its running ones are stopped by the events that follow.
   *
   * @param cause null unless the scheduler itself cancelled it
   */
  record CancelRequested(long at, long job, @Nullable String cause) implements OfJob {}

  record HoldChanged(long at, long job, boolean hold) implements OfJob {}

  record PriorityChanged(long at, long job, int priority) implements OfJob {}

  /** A service has a new count. Attempts beyond it are stopped by the events that follow. */
  record Scaled(long at, long job, int count) implements OfJob {}

  /** A service's attempt has become fit to serve, or is so no longer. */
  record HealthChanged(long at, AttemptId attempt, String node, boolean healthy)
      implements OfAttempt {}

  /** A job's last task is over, and the scheduler forgets it. */
  record JobEnded(long at, long job, JobState state, TaskCounts tasks) implements OfJob {}

  /**
   * The driver is to launch an attempt. A gang's members start in consecutive events, from task 0.
   */
  record Started(long at, AttemptId attempt, String node, List<Integer> gpus)
      implements OfAttempt {}

  /** An attempt saved its work at {@code savedAt}. */
  record Checkpointed(long at, AttemptId attempt, String node, long savedAt) implements OfAttempt {}

  /**
   * Room is held for a task, or for a gang under its task 0. The plan's victims follow as {@link
   * Preempting} events; it has none when room that was already coming free is enough.
   *
   * @param nodes one for each member
   * @param gpus the devices held for each member
   * @param borrowing whether no guarantee covers the claimant
   * @param standings the levels on each side of the fork between the claimant and its victims, or
   *     their one queue
   */
  record Planned(
      long at,
      long plan,
      long job,
      int task,
      List<String> nodes,
      List<List<Integer>> gpus,
      boolean borrowing,
      List<Standing> standings)
      implements OfJob {}

  /** A plan's hold is gone: used by the {@link Started} events that follow, or dropped. */
  record PlanSettled(long at, long plan, long job, int task, PlanResult result) implements OfJob {}

  /** The driver is to signal a victim now and kill it at {@code killAt}. */
  record Preempting(
      long at,
      AttemptId attempt,
      String node,
      long killAt,
      long plan,
      Reason reason,
      long forJob,
      int forTask)
      implements Taken {}

  /**
   * An attempt is a victim of a plan that has no claimant. The driver is to signal it now and kill
   * it at {@code killAt}; for {@link Reason#QOS}, its node has done so and its end follows at once.
   *
   * @param cause the node's measurement, or the operator's words
   */
  record Evicted(
      long at, AttemptId attempt, String node, long killAt, long plan, Reason reason, String cause)
      implements Taken {}

  /** The driver is to signal an attempt that is no victim now, and kill it at {@code killAt}. */
  record Stopping(long at, AttemptId attempt, String node, long killAt, StopCause cause)
      implements OfAttempt {}

  /** An attempt has outlived its kill for so long that its room no longer counts as coming free. */
  record Stuck(long at, AttemptId attempt, String node) implements OfAttempt {}

  /**
   * An attempt gave its room back.
   *
   * @param lostMillis for a preempted attempt, the time from its start or last checkpoint to its
   *     end; otherwise 0
   */
  record Ended(
      long at,
      AttemptId attempt,
      String node,
      Outcome outcome,
      @Nullable Integer exitCode,
      long endedAt,
      String detail,
      long lostMillis,
      Sequel sequel)
      implements OfAttempt {}
}
