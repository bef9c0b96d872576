package dev.allot.core.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Plan;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Task;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.StopCause;
import dev.allot.core.preemption.Holds;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  /** {@code cause} is null if a user asked for it. */
  public void cancel(Job job, @Nullable String cause) {
    if (!job.isCancelling()) {
      requestCancel(job, cause);
      endIfOver(job);
    }
  }

  private void requestCancel(Job job, @Nullable String cause) {
    holds.dropAll(job, 0, PlanResult.CLAIMANT_CANCELLED);
    journal.record(new Event.CancelRequested(cluster.now(), job.id(), cause));
    job.attempts().forEach(attempt -> stop(attempt, StopCause.CANCELLATION));
  }

  /** The job with this id, if it can still be changed. */
  Job uncancelled(long id) {
    Job job = cluster.jobs().find(id);
    if (job == null || job.isCancelling()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          List.of(),
          "job %d %s"
              .formatted(
                  id,
                  job != null
                      ? "is being cancelled"
                      : id < cluster.jobs().nextId() ? "has ended" : "does not exist"));
    }
    return job;
  }

  /** Gives up some attempts on a node that does not answer. */
  void lose(String node, List<Attempt> attempts) {
    Exit vanished = new Exit(null, false, cluster.now(), "node " + node + " was lost");
    attempts.forEach(attempt -> recordEnd(attempt, vanished));
    attempts.forEach(attempt -> stopRestOfBrokenGang(attempt.task()));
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
              cluster.now(),
              cluster.plans().nextId(),
              Reason.QOS,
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
      case CANCELLATION, GANG_BROKEN, SCALED_DOWN -> Outcome.CANCELLED;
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
      case SCALED_DOWN -> "stopped because its service was scaled down";
      case PREEMPTION, CANCELLATION -> exit.detail();
    };
  }

  private static Sequel sequel(Task task, Outcome outcome) {
    if (task.liveMembers() > 1) {
      return Sequel.AWAIT_GANG;
    }
    if (task.job().isService()) {
      return serviceSequel(task, outcome);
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

  private static Sequel serviceSequel(Task task, Outcome outcome) {
    if (task.job().isCancelling()) {
      return Sequel.CANCELLED;
    } else if (task.index() >= task.job().spec().count()) {
      return Sequel.RETIRED;
    }
    return outcome == Outcome.FINISHED || outcome == Outcome.FAILED ? Sequel.RETRY : Sequel.REQUEUE;
  }

  private void stopRestOfBrokenGang(Task task) {
    if (task.liveMembers() > 0 && task.setback() != null) {
      task.attempts().forEach(member -> stop(member, StopCause.GANG_BROKEN));
    }
  }

  void stop(Attempt attempt, StopCause cause) {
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

  /** Ends too, down any length of chain, the jobs that now can never start. */
  private void endIfOver(Job first) {
    if (!first.isOver()) {
      return;
    }
    Deque<Job> over = new ArrayDeque<>(List.of(first));
    while (!over.isEmpty()) {
      Job job = over.remove();
      for (Job dependant : cluster.jobs().dependantsOf(job)) {
        Optional<String> unmet = Dependencies.unmetBy(dependant, job.id(), job.state());
        if (unmet.isPresent() && !dependant.isCancelling()) {
          requestCancel(dependant, unmet.get());
          over.add(dependant);
        }
      }
      journal.record(new Event.JobEnded(cluster.now(), job.id(), job.state(), job.counts()));
    }
  }
}
