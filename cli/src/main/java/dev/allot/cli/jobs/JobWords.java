package dev.allot.cli.jobs;

import dev.allot.api.format.Texts;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Words;
import dev.allot.core.job.JobState;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How commands speak of a job. */
public final class JobWords {
  private JobWords() {}

  /** Checks that what was typed for a job can be an id. */
  public static String id(String typed) {
    if (typed.isEmpty() || !typed.chars().allMatch(c -> c >= '0' && c <= '9')) {
      throw Failure.badInput(
          Texts.quote(typed) + " is not a job's id; 'allot jobs --search NAME' finds ids by name");
    }
    return typed;
  }

  static String state(JobStatus job) {
    if (job.cancelling() && !job.finished()) {
      return "cancelling";
    }
    if (job.hold()) {
      return job.state() == JobState.PENDING ? "on hold" : Words.of(job.state()) + ", on hold";
    }
    boolean hasCode = job.state() == JobState.FAILED && job.exitCode() != null;
    return Words.of(job.state()) + (hasCode ? " (exit " + job.exitCode() + ")" : "");
  }

  /** Such as {@code job 7 failed (exit 1): 3 succeeded, 1 failed}. */
  static String ending(JobStatus job) {
    boolean tasksSayMore = job.count() > 1 || job.tasks().preempted() > 0;
    return "job "
        + job.id()
        + " "
        + state(job)
        + (tasksSayMore ? ": " + tasks(job) : "")
        + cause(job);
  }

  /** Why it failed or was cancelled, after a colon, if more is known. */
  static String cause(JobStatus job) {
    String cause = job.cancelCause() == null ? job.detail() : job.cancelCause();
    return cause == null ? "" : ": " + cause;
  }

  /** Such as {@code 2 running, 1 pending}, or for a service {@code 2 of 3 healthy}. */
  static String tasks(JobStatus job) {
    return job.healthy() == null || job.finished()
        ? Words.tasks(job.tasks())
        : job.healthy() + " of " + job.count() + " healthy";
  }

  static @Nullable String runtime(@Nullable Instant start, @Nullable Instant end) {
    return start == null
        ? null
        : Words.duration(Duration.between(start, end == null ? Instant.now() : end));
  }
}
