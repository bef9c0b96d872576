package dev.allot.core.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Plan;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Task;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.StopCause;
import dev.allot.core.preemption.Holds;
import java.util.List;

/** Decides how attempts end, and what becomes of their tasks and jobs. */
public final class Lifecycle {
  private final Cluster cluster;
  private final Journal journal;
  private final Holds holds;

  public Lifecycle(Cluster cluster, Journal journal, Holds holds) {
    this.cluster = cluster;
    this.journal = journal;
    this.holds = holds;
  }

  public void cancel(Job job) {
    if (job.isCancelling()) {
      return;
    }
    cluster.plans().all().stream()
        .filter(plan -> plan.job().equals(job))
        .forEach(plan -> holds.drop(plan, PlanResult.CLAIMANT_CANCELLED));
    journal.record(new Event.CancelRequested(cluster.now(), job.id()));
    job.attempts().forEach(attempt -> stop(attempt, StopCause.CANCELLATION));
    endIfOver(job);
  }

  public void loseNode(Node node) {
    List.copyOf(node.holds()).forEach(plan -> holds.drop(plan, PlanResult.NODE_LOST));
    Exit vanished = new Exit(null, false, cluster.now(), "node " + node.name() + " was lost");
    List<Attempt> attempts = cluster.attemptsOn(node.name());
    attempts.forEach(attempt -> recordEnd(attempt, vanished));
    attempts.forEach(attempt -> stopRestOfBrokenGang(attempt.task()));
    journal.record(new Event.NodeLost(cluster.now(), node.name()));
  }

  public void end(Attempt attempt, Exit exit) {
    boolean wasWhole = attempt.task().setback() == null;
    String eviction = exit.eviction();
    if (eviction != null && attempt.stop() == null && attempt.job().pool() == Pool.LENT) {
      journal.record(
          new Event.Evicted(
              cluster.now(),
              attempt.id(),
              attempt.node().name(),
              cluster.plans().nextId(),
              eviction));
    }
    recordEnd(
        attempt, eviction == null ? exit : new Exit(exit.code(), true, exit.endedAt(), eviction));
    if (wasWhole) {
      stopRestOfBrokenGang(attempt.task());
    }
  }

  /**
   * Stops the attempts that have reached their time limit, and gives up on those that outlive their
   * kill.
   */
  public void enforceDeadlines() {
    boolean anyStuck = false;
    for (Attempt due = cluster.attempts().firstDue();
        due != null && due.dueAt() <= cluster.now();
        due = cluster.attempts().firstDue()) {
      if (due.stop() == null) {
        stop(due, StopCause.TIME_LIMIT);
        continue;
      }
      anyStuck = true;
      journal.record(new Event.Stuck(cluster.now(), due.id(), due.node().name()));
      Plan plan = cluster.plans().thatTook(due);
      if (plan != null) {
        holds.drop(plan, PlanResult.VICTIM_STUCK);
      }
    }
    if (anyStuck) {
      holds.dropUnusable(PlanResult.VICTIM_STUCK);
    }
  }

  private void recordEnd(Attempt attempt, Exit exit) {
    Outcome outcome = outcome(attempt, exit);
    long endedAt = Math.clamp(exit.endedAt(), attempt.startedAt(), cluster.now());
    long lost = outcome == Outcome.PREEMPTED ? Math.max(0, endedAt - attempt.savedAt()) : 0;
    journal.record(
        new Event.Ended(
            cluster.now(),
            attempt.id(),
            attempt.node().name(),
            outcome,
            exit.code(),
            endedAt,
            detail(attempt, exit),
            lost,
            sequel(attempt.task(), outcome)));
    endIfOver(attempt.job());
  }

  private static Outcome outcome(Attempt attempt, Exit exit) {
    Attempt.Stop stop = attempt.stop();
    if (stop == null || !exit.afterSignal()) {
      return exit.code() == null
          ? Outcome.LOST
          : exit.code() == 0 ? Outcome.FINISHED : Outcome.FAILED;
    } else if (attempt.job().isCancelling()) {
      return Outcome.CANCELLED;
    }
    return switch (stop.cause()) {
      case PREEMPTION -> Outcome.PREEMPTED;
      case TIME_LIMIT -> Outcome.FAILED;
      case CANCELLATION, GANG_BROKEN -> Outcome.CANCELLED;
    };
  }

  private static String detail(Attempt attempt, Exit exit) {
    Attempt.Stop stop = attempt.stop();
    if (stop == null || !exit.afterSignal()) {
      return exit.detail();
    }
    return switch (stop.cause()) {
      case TIME_LIMIT ->
          "reached its time limit of " + Millis.format(attempt.job().spec().timeLimit());
      case GANG_BROKEN -> "stopped because another member of its gang ended";
      case PREEMPTION, CANCELLATION -> exit.detail();
    };
  }

  private static Sequel sequel(Task task, Outcome outcome) {
    if (task.liveMembers() > 1) {
      return Sequel.AWAIT_GANG;
    }
    JobSpec spec = task.job().spec();
    Outcome decisive = requireNonNullElse(task.setback(), outcome);
    if (decisive != Outcome.FINISHED && task.job().isCancelling()) {
      return Sequel.CANCELLED;
    }
    return switch (decisive) {
      case FINISHED -> Sequel.SUCCEEDED;
      case FAILED -> task.failures() < spec.retries() ? Sequel.RETRY : Sequel.FAILED;
      case PREEMPTED -> spec.requeue() ? Sequel.REQUEUE : Sequel.PREEMPTED;
      case LOST -> spec.requeue() ? Sequel.REQUEUE : Sequel.FAILED;
      case CANCELLED -> Sequel.CANCELLED;
    };
  }

  private void stopRestOfBrokenGang(Task task) {
    if (task.liveMembers() > 0 && task.setback() != null) {
      task.attempts().forEach(member -> stop(member, StopCause.GANG_BROKEN));
    }
  }

  private void stop(Attempt attempt, StopCause cause) {
    if (attempt.stop() == null) {
      journal.record(
          new Event.Stopping(
              cluster.now(),
              attempt.id(),
              attempt.node().name(),
              attempt.job().killTimeFrom(cluster.now()),
              cause));
    }
  }

  private void endIfOver(Job job) {
    if (job.isOver()) {
      journal.record(new Event.JobEnded(cluster.now(), job.id(), job.state(), job.counts()));
    }
  }
}
