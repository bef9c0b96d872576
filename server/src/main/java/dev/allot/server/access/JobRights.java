package dev.allot.server.access;

import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.UserLimit;
import dev.allot.core.Scheduler;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.view.UserLoad;
import dev.allot.server.http.ApiError;
import io.javalin.http.HttpStatus;

/**
 * Who may do what with jobs. Every user sees how any job is scheduled, since that is what they
 * compete with; what it runs and writes is private.
 */
public final class JobRights {
  private static final int BACKLOG_RETRY_SECONDS = 30;

  private JobRights() {}

  public static void requireSubmit(Caller caller, JobSpec spec) {
    caller.require(QueueAccess.Right.SUBMIT, spec.queue());
    if (spec.priority() > 0) {
      caller.require(QueueAccess.Right.PRIORITY, spec.queue());
    }
    if (spec.tier() == Tier.PRODUCTION) {
      caller.require(QueueAccess.Right.PRODUCTION, spec.queue());
    }
  }

  /** On the loop, so that submissions that come together cannot pass a limit between them. */
  public static void requireRoom(Caller caller, JobSpec spec, Scheduler scheduler) {
    int mostTasks = caller.limit(UserLimit.TASKS);
    UserLoad load = scheduler.loadOf(spec.user());
    if (spec.size() > mostTasks) {
      throw new ApiError(
          HttpStatus.FORBIDDEN, "count", caller.over(UserLimit.TASKS, "unfinished tasks"));
    } else if (load.jobs() >= caller.limit(UserLimit.JOBS)) {
      throw backlog(caller.over(UserLimit.JOBS, "unfinished jobs"));
    } else if (mostTasks != Limits.NONE && load.tasks() > mostTasks - spec.size()) {
      throw backlog(caller.over(UserLimit.TASKS, "unfinished tasks"));
    }
  }

  /** For a service that is to have {@code count} tasks. It is for the loop too. */
  public static void requireRoomToGrow(
      Caller caller, JobSpec spec, int count, Scheduler scheduler) {
    int mostTasks = caller.limit(UserLimit.TASKS);
    if (mostTasks != Limits.NONE
        && scheduler.loadOf(spec.user()).tasks() > mostTasks - (count - spec.count())) {
      throw new ApiError(
          HttpStatus.FORBIDDEN, "count", caller.over(UserLimit.TASKS, "unfinished tasks"));
    }
  }

  public static boolean oversees(Caller caller, JobStatus job) {
    return caller.oversees(job.user(), job.queue());
  }

  /** {@code deed} is such as "cancel". */
  public static void requireOversight(Caller caller, JobStatus job, String deed) {
    if (!oversees(caller, job)) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "only %s and the administrators of queue '%s' may %s job %s"
              .formatted(job.user(), job.queue(), deed, job.id()));
    }
  }

  /** A terminal is a shell in the owner's account, which is more than a queue can grant. */
  public static void requireTerminal(Caller caller, JobStatus job) {
    if (!caller.isAdmin() && !caller.name().equals(job.user())) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "only %s and admins may use the terminals of job %s".formatted(job.user(), job.id()));
    }
  }

  public static JobStatus shownTo(Caller caller, JobStatus job) {
    return oversees(caller, job) ? job : job.withoutCommand();
  }

  private static ApiError backlog(String detail) {
    return ApiError.tooMany(Problem.PLAIN, BACKLOG_RETRY_SECONDS, detail);
  }
}
