package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /jobs/ID/why}, for any job.
 *
 * @param summary one sentence on where the job stands
 * @param waiting null if none of its tasks waits
 * @param preemptions the latest 20 that took its tasks, newest first, each with only this job's
 *     victims
 */
public record Why(
    JobStatus job, String summary, @Nullable Waiting waiting, List<Preemption> preemptions) {}
