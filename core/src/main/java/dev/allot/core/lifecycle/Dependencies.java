package dev.allot.core.lifecycle;

import dev.allot.core.Refusal;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobState;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges a job's {@code after} against how the jobs that it names have ended. */
public final class Dependencies {
  private static final List<String> FIELD = List.of("after");

  /** How a job that the scheduler has forgotten ended, or null if the driver has forgotten too. */
  public interface PastJobs {
    PastJobs NONE = _ -> null;

    @Nullable JobState endOf(long job);
  }

  private Dependencies() {}

  /** Returns why a new job can never start, if that is known already. */
  public static Optional<String> check(Job job, Cluster cluster, PastJobs past) {
    Optional<String> unmet = Optional.empty();
    for (Dependency after : job.spec().after()) {
      if (after.job() >= job.id()) {
        throw new Refusal(
            Refusal.Kind.INVALID,
            FIELD,
            "there is no job %d yet; a job waits only for earlier ones, so that no cycle can form"
                .formatted(after.job()));
      }
      Job other = cluster.jobs().find(after.job());
      if (other == null) {
        JobState end = past.endOf(after.job());
        if (end == null) {
          throw new Refusal(
              Refusal.Kind.CONFLICT,
              FIELD,
              "job %d ended too long ago to know how".formatted(after.job()));
        }
        unmet = unmet.or(() -> unmetBy(job, after.job(), end));
      } else if (other.isService() && after.on() == Dependency.On.SUCCESS) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            FIELD,
            "job %d is a service, which never succeeds".formatted(after.job()));
      }
    }
    return unmet;
  }

  /** Why another job's end means that this one can never start, if it does. */
  static Optional<String> unmetBy(Job job, long other, JobState end) {
    return job.spec().after().stream()
        .filter(after -> after.job() == other && !after.isMetBy(end))
        .findFirst()
        .map(
            after ->
                "it was to follow the %s of job %d, which %s"
                    .formatted(
                        after.on().name().toLowerCase(Locale.ROOT),
                        other,
                        end == JobState.CANCELLED
                            ? "was cancelled"
                            : end.name().toLowerCase(Locale.ROOT)));
  }
}
