package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.resource.Resources;
import org.jspecify.annotations.Nullable;

/**
 * All that decides whether a task fits on nodes. Tasks of one shape fit or fail together.
 *
 * @param resources of one member
 * @param ownJob for a job with volumes or a spread, whose shape is like no other, its id; otherwise
 *     0
 * @param width how many members start at once: 1 unless it is a gang
 */
public record Shape(
    Resources resources,
    Constraints constraints,
    int width,
    @Nullable String same,
    String user,
    Pool pool,
    long ownJob) {
  static Shape of(long job, JobSpec spec) {
    return new Shape(
        requireNonNull(spec.resources()),
        spec.constraints(),
        spec.gang() ? spec.count() : 1,
        spec.same(),
        spec.user(),
        Pool.of(spec.tier()),
        spec.volumes().isEmpty() && !spec.constraints().spreads() ? 0 : job);
  }
}
