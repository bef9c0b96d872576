package dev.allot.api.wire;

import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job, finished or not: {@code GET /jobs/ID}, and {@code DELETE /jobs/ID}, which cancels it and
 * leaves a finished one as it is.
 *
 * <p>{@code GET /jobs/ID/watch} streams the present status and then changes, of which quick ones
 * are merged. It ends after a status that is {@link #finished}; any other end is a broken
 * connection.
 *
 * @param resources per task
 * @param count a service's present one
 * @param healthy how many of a service's tasks are fit to serve; null for a batch job
 * @param priority the present one
 * @param hold whether its waiting tasks are kept from starting
 * @param after the first {@link #MOST_AFTER} of the jobs that it follows
 * @param maxRunning null if there is no cap
 * @param timeLimit null if there is none
 * @param startedAt its first start
 * @param cancelling asked to stop, with tasks still running
 * @param cancelCause why the scheduler cancelled it, if no user did
 * @param exitCode 0 once it has succeeded; otherwise that of the first task that failed for good
 * @param detail more about that task's end, such as why it could not be launched
 */
public record JobStatus(
    String id,
    String name,
    String queue,
    String user,
    JobKind kind,
    JobState state,
    TaskCounts tasks,
    List<String> command,
    Resources resources,
    int count,
    @Nullable Integer healthy,
    boolean gang,
    Tier tier,
    int priority,
    boolean hold,
    List<After> after,
    @Nullable Integer maxRunning,
    @Nullable Duration timeLimit,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    boolean cancelling,
    @Nullable String cancelCause,
    @Nullable Integer exitCode,
    @Nullable String detail) {
  /** Keeps a page of jobs small. */
  public static final int MOST_AFTER = 100;

  /** A job that must have ended, in a given way, before this one starts. */
  public record After(String job, Dependency.On on) {
    public static After of(Dependency dependency) {
      return new After(Long.toString(dependency.job()), dependency.on());
    }
  }

  /** The highest number that a task can have had: a service may once have been larger. */
  public int highestTask() {
    return (kind == JobKind.SERVICE ? JobSpec.MAX_COUNT : count) - 1;
  }

  public boolean finished() {
    return endedAt != null;
  }

  /** For strangers to the job, since a command line may hold secrets. */
  public JobStatus withoutCommand() {
    return new JobStatus(
        id,
        name,
        queue,
        user,
        kind,
        state,
        tasks,
        List.of(),
        resources,
        count,
        healthy,
        gang,
        tier,
        priority,
        hold,
        after,
        maxRunning,
        timeLimit,
        submittedAt,
        startedAt,
        endedAt,
        cancelling,
        cancelCause,
        exitCode,
        null);
  }
}
