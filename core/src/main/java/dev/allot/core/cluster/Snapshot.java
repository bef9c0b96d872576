package dev.allot.core.cluster;

import dev.allot.core.event.PlanResult;
import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.TaskRange;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.storage.Volume;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's whole state as plain values, from which a restart need replay only later events.
 */
public record Snapshot(State state, Observed observed) {

  /** What events determine: equal histories give equal values. */
  public record State(
      long at,
      QueueConfig config,
      List<SavedQueue> queues,
      List<NodeSpec> nodes,
      Map<String, NodeCondition> conditions,
      long nodesJoined,
      long nodesRemoved,
      List<Volume> volumes,
      List<SavedJob> jobs,
      long nextJob,
      List<SavedPlan> plans,
      long nextPlan,
      Map<PlanResult, Long> plansSettled) {}

  /** What the scheduler counts and times without events. */
  public record Observed(Map<Tier, Figures.Searches> searches, List<SavedShortfalls> shortfalls) {}

  public record SavedQueue(String path, QueueFigures.Counters counters, PastUse pastUse) {}

  /** Decayed average use, in base units. */
  public record PastUse(long at, Map<String, Double> average) {}

  public record SavedJob(
      long id,
      JobSpec spec,
      long submittedAt,
      long openedAt,
      @Nullable Long startedAt,
      boolean cancelling,
      int attemptsSkipped,
      int succeeded,
      int failed,
      int cancelled,
      int preempted,
      List<TaskRange> ready,
      List<TaskRange> deferred,
      List<SavedTask> tasks) {}

  public record SavedTask(
      int index,
      int attemptsMade,
      int failures,
      int wins,
      int borrowingWins,
      long readySince,
      @Nullable Outcome setback,
      List<SavedAttempt> members) {}

  public record SavedAttempt(
      String node,
      List<Integer> gpus,
      Stage stage,
      long startedAt,
      long savedAt,
      boolean healthy,
      Attempt.@Nullable Stop stop) {}

  public record SavedPlan(
      long id,
      long job,
      int task,
      List<String> nodes,
      List<List<Integer>> gpus,
      boolean borrowing,
      boolean tookVictims) {}

  public record SavedShortfalls(String queue, SavedShortfall guarantee, SavedShortfall fairShare) {}

  /** The two times are {@link Millis#NEVER} while there is no shortfall, or no ask. */
  public record SavedShortfall(long shortSince, long askingSince, long endedMillis, long spells) {}
}
