package dev.allot.api.wire;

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
 * @param timeLimit null if there is none
 * @param startedAt its first start
 * @param cancelling asked to stop, with tasks still running
 * @param exitCode 0 once it has succeeded; otherwise that of the first task that failed for good
 * @param detail more about that task's end, such as why it could not be launched
 */
public record JobStatus(
    String id,
    String name,
    String queue,
    String user,
    JobState state,
    TaskCounts tasks,
    List<String> command,
    Resources resources,
    int count,
    boolean gang,
    Tier tier,
    int priority,
    @Nullable Duration timeLimit,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    boolean cancelling,
    @Nullable Integer exitCode,
    @Nullable String detail) {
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
        state,
        tasks,
        List.of(),
        resources,
        count,
        gang,
        tier,
        priority,
        timeLimit,
        submittedAt,
        startedAt,
        endedAt,
        cancelling,
        exitCode,
        null);
  }
}
