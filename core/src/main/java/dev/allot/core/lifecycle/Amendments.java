package dev.allot.core.lifecycle;

import dev.allot.core.Refusal;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.StopCause;
import dev.allot.core.preemption.Holds;
import dev.allot.core.quota.AdmissionRules;
import dev.allot.core.storage.VolumeUse;
import java.util.List;

/** Changes to a job after its submission: holding it, ranking it anew, and scaling it. */
public final class Amendments {
  private final Cluster cluster;
  private final Journal journal;
  private final Holds holds;
  private final Lifecycle lifecycle;
  private final AdmissionRules admission;

  public Amendments(
      Cluster cluster,
      Journal journal,
      Holds holds,
      Lifecycle lifecycle,
      AdmissionRules admission) {
    this.cluster = cluster;
    this.journal = journal;
    this.holds = holds;
    this.lifecycle = lifecycle;
    this.admission = admission;
  }

  public void setHold(long id, boolean hold) {
    Job job = lifecycle.uncancelled(id);
    if (hold != job.spec().hold()) {
      holds.dropAll(job, 0, PlanResult.CLAIMANT_CANCELLED);
      journal.record(new Event.HoldChanged(cluster.now(), id, hold));
    }
  }

  public void setPriority(long id, int priority) {
    Job job = lifecycle.uncancelled(id);
    if (priority == job.spec().priority()) {
      return;
    } else if (job.counts().pending() == 0) {
      throw conflict(
          "priority", "job %d has no waiting task, so its priority is settled".formatted(id));
    }
    journal.record(new Event.PriorityChanged(cluster.now(), id, priority));
  }

  public void scale(long id, int count) {
    Job job = lifecycle.uncancelled(id);
    JobSpec spec = job.spec();
    if (!job.isService()) {
      throw conflict("count", "job %d is a batch job, and only services scale".formatted(id));
    } else if (count == spec.count()) {
      return;
    } else if (spec.volumes().stream().anyMatch(VolumeUse::differsByTask)) {
      throw conflict(
          "count",
          "job %d has a volume for each task; cancel it and submit it with the new count, which keeps them"
              .formatted(id));
    } else if (count > spec.count()) {
      admission.checkGrowth(job, count - spec.count());
    }
    holds.dropAll(job, count, PlanResult.CLAIMANT_CANCELLED);
    journal.record(new Event.Scaled(cluster.now(), id, count));
    job.attempts().stream()
        .filter(attempt -> attempt.id().task() >= count)
        .forEach(attempt -> lifecycle.stop(attempt, StopCause.SCALED_DOWN));
  }

  private static Refusal conflict(String field, String message) {
    return new Refusal(Refusal.Kind.CONFLICT, List.of(field), message);
  }
}
