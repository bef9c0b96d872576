package dev.allot.server.jobs;

import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.Waiting;
import dev.allot.api.wire.Why;
import dev.allot.core.job.TaskCounts;
import dev.allot.server.access.JobRights;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.ledger.Ledger;
import dev.allot.server.loop.Loop;
import java.util.List;

/** Says why a job waits, and who took its tasks. */
public final class WhyRoute {
  private static final int PREEMPTIONS_SHOWN = 20;

  private final Loop loop;
  private final Jobs jobs;
  private final Ledger ledger;

  public WhyRoute(Loop loop, Jobs jobs, Ledger ledger) {
    this.loop = loop;
    this.jobs = jobs;
    this.ledger = ledger;
  }

  public void addTo(Routes routes) {
    routes.get(Audience.USERS, JobRoutes.JOB + "/why", this::explain);
  }

  private void explain(Call call) {
    long id = call.id();
    JobStatus job = JobRights.shownTo(call.caller(), jobs.require(call));
    Waiting waiting =
        job.finished()
            ? null
            : loop.read(batch -> batch.scheduler().explain(batch.now(), id))
                // A task on a silent node waits too, although it counts as running.
                .filter(found -> job.tasks().pending() > 0 || !found.blockers().isEmpty())
                .map(Waiting::of)
                .orElse(null);
    List<Preemption> preemptions = ledger.sufferedBy(id, PREEMPTIONS_SHOWN);
    call.reply(new Why(job, "Job " + id + " " + standing(job) + ".", waiting, preemptions));
  }

  private static String standing(JobStatus job) {
    TaskCounts tasks = job.tasks();
    if (job.cancelling()) {
      return "was cancelled, and has " + tasks(tasks.running()) + " still to exit";
    }
    return switch (job.state()) {
      case PENDING ->
          job.hold()
              ? "is on hold"
              : tasks.pending() == 0
                  ? "is scaled to no tasks"
                  : job.startedAt() == null
                      ? "is waiting to start"
                      : "has " + tasks(tasks.pending()) + " waiting to start";
      case RUNNING ->
          "has "
              + tasks(tasks.running())
              + " running"
              + (tasks.pending() == 0 ? "" : " and " + tasks.pending() + " waiting");
      case SUCCEEDED -> "succeeded";
      case CANCELLED ->
          "was cancelled" + (job.cancelCause() == null ? "" : ": " + job.cancelCause());
      case FAILED -> "failed" + causeOfFailure(job);
    };
  }

  private static String causeOfFailure(JobStatus job) {
    if (job.tasks().failed() == 0 && job.tasks().preempted() > 0) {
      return ": it lost "
          + tasks(job.tasks().preempted())
          + " to preemption, and asked not to be queued again";
    }
    return (job.exitCode() == null ? "" : " with exit code " + job.exitCode())
        + (job.detail() == null ? "" : ": " + job.detail());
  }

  private static String tasks(int count) {
    return count + (count == 1 ? " task" : " tasks");
  }
}
