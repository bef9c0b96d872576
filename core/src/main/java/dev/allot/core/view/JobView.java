package dev.allot.core.view;

import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.TaskCounts;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished job. {@code startedAt} is its first start, and {@code healthy} counts a service's
 * tasks that are fit to serve. {@code grace} is from notice to kill, as its queue allows it now.
 */
public record JobView(
    long id,
    JobSpec spec,
    JobState state,
    TaskCounts tasks,
    long submittedAt,
    @Nullable Long startedAt,
    boolean cancelling,
    int healthy,
    long grace) {}
