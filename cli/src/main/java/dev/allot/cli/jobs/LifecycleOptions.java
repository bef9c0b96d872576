package dev.allot.cli.jobs;

import static dev.allot.cli.jobs.JobOptions.set;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say when a job's tasks start, stop and start again. */
final class LifecycleOptions {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "batch (default), or service, whose tasks are kept alive.")
  private @Nullable String kind;

  @Option(
      names = "--tier",
      paramLabel = "TIER",
      description = "standard (default), production or revocable.")
  private @Nullable String tier;

  @Option(
      names = "--priority",
      paramLabel = "N",
      description = "Higher wins within a queue (default: 0).")
  private @Nullable String priority;

  @Option(
      names = {"--after", "--after-success"},
      split = ",",
      paramLabel = "JOB",
      hideParamSyntax = true,
      description = "Start once these jobs have succeeded.")
  private List<String> afterSuccess = new ArrayList<>();

  @Option(
      names = "--after-failure",
      split = ",",
      paramLabel = "JOB",
      hideParamSyntax = true,
      description = "Start once these jobs have failed.")
  private List<String> afterFailure = new ArrayList<>();

  @Option(
      names = "--after-either",
      split = ",",
      paramLabel = "JOB",
      hideParamSyntax = true,
      description = "Start once these jobs have ended, either way.")
  private List<String> afterEither = new ArrayList<>();

  @Option(names = "--hold", description = "Start nothing until 'allot release'.")
  private @Nullable Boolean hold;

  @Option(names = "--max-running", paramLabel = "N", description = "Run at most N tasks at a time.")
  private @Nullable String maxRunning;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "TASKS",
      hideParamSyntax = true,
      description = "Run only these of the tasks, such as 0-3,7.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--min-available",
      paramLabel = "N",
      description = "How many of a service's tasks a drain leaves running.")
  private @Nullable String minAvailable;

  @Option(
      names = "--on-lost-node",
      paramLabel = "ACTION",
      description = "wait for a silent node to return, or replace its tasks.")
  private @Nullable String onLostNode;

  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      description = "Per attempt, such as 90s or 1h30m.")
  private @Nullable String timeLimit;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often a failed task starts again (default: 0).")
  private @Nullable String retries;

  @Option(
      names = "--retry-backoff",
      paramLabel = "DURATION",
      description = "The first wait before a retry; it doubles (default: 1s).")
  private @Nullable String retryBackoff;

  @Option(
      names = "--requeue",
      negatable = true,
      description = "Whether a preempted task is queued again (default: it is).")
  private @Nullable Boolean requeue;

  @Option(
      names = "--signal",
      paramLabel = "SIGNAL",
      description = "The notice to stop (default: TERM).")
  private @Nullable String signal;

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "From notice to KILL, if longer than the queue's.")
  private @Nullable String grace;

  Mapping over(Mapping given) {
    Mapping job = set(given, "kind", kind);
    job = set(job, "tier", tier);
    job = set(job, "priority", priority);
    job = set(job, "hold", hold);
    job = set(job, "max_running", maxRunning);
    job = set(job, "min_available", minAvailable);
    job = set(job, "on_lost_node", onLostNode);
    job = set(job, "time_limit", timeLimit);
    job = set(job, "retries", retries);
    job = set(job, "retry_backoff", retryBackoff);
    job = set(job, "requeue", requeue);
    job = set(job, "signal", signal);
    job = set(job, "grace", grace);
    if (!only.isEmpty()) {
      job = job.with("only", Value.of("--only", only));
    }
    job = after(job, "success", afterSuccess);
    job = after(job, "failure", afterFailure);
    return after(job, "either", afterEither);
  }

  private static Mapping after(Mapping job, String outcome, List<String> jobs) {
    if (jobs.isEmpty()) {
      return job;
    }
    // A file may list bare jobs, which are to succeed.
    Value given = job.get("after").orElse(Mapping.empty());
    Mapping byOutcome =
        given instanceof Mapping keys ? keys : Mapping.empty().with("success", given);
    return job.with("after", byOutcome.with(outcome, Value.of("--after-" + outcome, jobs)));
  }
}
