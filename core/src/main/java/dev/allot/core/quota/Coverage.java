package dev.allot.core.quota;

import dev.allot.core.cluster.Account;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.QueueTree;
import dev.allot.core.resource.Dimensions;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The one test that guarantees rest on. A task that is covered at no level is borrowing. */
public final class Coverage {
  /** How much an account uses: as it stands, or as a plan would leave it. */
  public interface Uses {
    Uses PRESENT = Account::use;

    long of(Account account, int dimension);
  }

  /** Why a level does not cover a task. */
  public sealed interface Gap {
    /** The task asks for nothing that is guaranteed here. */
    record NothingGuaranteed() implements Gap {}

    /** The task asks for something that is guaranteed only elsewhere. */
    record GuaranteedElsewhere(int dimension) implements Gap {}

    /** {@code use} counts the task. */
    record Exceeded(int dimension, long use) implements Gap {}
  }

  private static final Gap NOTHING_GUARANTEED = new Gap.NothingGuaranteed();

  private final QueueTree queues;

  public Coverage(QueueTree queues) {
    this.queues = queues;
  }

  /** Whether the level would cover the job's next task. */
  public boolean coversNext(Queue level, Job job) {
    return gapForNext(level, job, Uses.PRESENT) == null;
  }

  public @Nullable Gap gapForNext(Queue level, Job job, Uses uses) {
    return level.guarantee().size() == 0
        ? NOTHING_GUARANTEED
        : gap(level, job, d -> useAtRank(level, job, uses, d) + job.taskRequest().get(d));
  }

  /** The depth of the lowest level that would cover the job's next task, or 0. */
  public int depthCoveringNext(Job job, Uses uses) {
    for (Queue level : job.queue().lineage().reversed()) {
      if (gapForNext(level, job, uses) == null) {
        return level.depth();
      }
    }
    return 0;
  }

  /** Whether a task that already has room is covered at some level below the fork. */
  public boolean coversPlaced(Job job, int forkDepth, Uses uses) {
    for (int depth = forkDepth; depth < job.queue().depth(); depth++) {
      Queue level = job.queue().lineage().get(depth);
      if (level.guarantee().size() > 0
          && gap(level, job, d -> useAtRank(level, job, uses, d)) == null) {
        return true;
      }
    }
    return false;
  }

  /** Null if the level covers a task of the job, given a use that counts the task. */
  public @Nullable Gap gap(Queue level, Job job, IntToLongFunction useWithTask) {
    Gap gap = NOTHING_GUARANTEED;
    for (int d = 0; d < job.request().size(); d++) {
      if (job.request().get(d) == 0) {
        continue;
      }
      long guaranteed = level.guarantee().get(d);
      if (guaranteed > 0) {
        long use = useWithTask.applyAsLong(d);
        if (use > guaranteed) {
          return new Gap.Exceeded(d, use);
        }
        gap = null;
      } else if (d != Dimensions.CPU
          && d != Dimensions.MEMORY
          && queues.root().guarantee().get(d) > 0) {
        return new Gap.GuaranteedElsewhere(d);
      }
    }
    return gap;
  }

  /**
   * A level's use as a job sees it: without the lower ranks of its own queue, which it may take.
   */
  public static long useAtRank(Queue level, Job job, Uses uses, int dimension) {
    long use = uses.of(level.account(), dimension);
    if (job.queue().ranks().size() > 1) {
      for (Cohort lower : job.queue().ranks().headMap(job.rank()).values()) {
        use -= uses.of(lower.account(), dimension);
      }
    }
    return use;
  }
}
