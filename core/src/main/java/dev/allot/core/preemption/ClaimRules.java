package dev.allot.core.preemption;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.Coverage;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import org.jspecify.annotations.Nullable;

/** The claimant's half of who may take whose place. */
public final class ClaimRules {
  // Local rules can chase each other for ever; these budgets are what makes preemption end.
  public static final int MOST_WINS = 10;
  public static final int MOST_BORROWING_WINS = 2;

  private final Coverage coverage;
  private final FairShares shares;
  private final Starvation starvation;

  public ClaimRules(Coverage coverage, FairShares shares, Starvation starvation) {
    this.coverage = coverage;
    this.shares = shares;
    this.starvation = starvation;
  }

  Coverage coverage() {
    return coverage;
  }

  FairShares shares() {
    return shares;
  }

  /** The grounds of one ready task. */
  public Grounds of(Job job, int index, Coverage.Uses uses, long now) {
    Grounds grounds = afterWaiting(job, job.readySince(index), uses, now);
    return isBudgetSpent(job.task(index), grounds.borrowing()) ? Grounds.NONE : grounds;
  }

  /** Grounds that none of the job's tasks can better, nor those of a later job like it. */
  public Grounds atBest(Job job, long now) {
    return afterWaiting(job, job.submittedAt(), Coverage.Uses.PRESENT, now);
  }

  /** False if no job in the leaf has grounds, however long it has waited. */
  boolean mayHaveGrounds(Queue leaf, long now) {
    boolean may =
        leaf.ranks().size() > 1
            || leaf.ranks().keySet().stream().anyMatch(rank -> rank.tier() == Tier.PRODUCTION);
    for (Queue level : leaf.lineage()) {
      may = may || level.guarantee().size() > 0 || starvation.fairClaimFrom(level, leaf) <= now;
    }
    return may;
  }

  public static boolean isBudgetSpent(@Nullable Task task, boolean borrowing) {
    return task != null
        && (task.wins() >= MOST_WINS || (borrowing && task.borrowingWins() >= MOST_BORROWING_WINS));
  }

  /** When the next of a task's own timeouts passes. */
  public static long nextTimeout(Job job, long readySince, long now) {
    long priority = Millis.after(readySince, job.queue().settings().priorityTimeout());
    long guarantee = Millis.after(readySince, job.queue().settings().guaranteeTimeout());
    return Math.min(
        priority > now ? priority : Millis.NEVER, guarantee > now ? guarantee : Millis.NEVER);
  }

  public static boolean hasLowerRanksRunning(Job job) {
    for (Cohort lower : job.queue().ranks().headMap(job.rank()).values()) {
      if (lower.account().tasks(Stage.RUNNING) + lower.account().tasks(Stage.PENCILLED) > 0) {
        return true;
      }
    }
    return false;
  }

  private Grounds afterWaiting(Job job, long readySince, Coverage.Uses uses, long now) {
    PreemptionSettings settings = job.queue().settings();
    if (!settings.enabled()) {
      return Grounds.NONE;
    }
    boolean mayOutrank = now - readySince >= settings.priorityTimeout();
    int coveredDepth = coverage.depthCoveringNext(job, uses);
    return new Grounds(
        mayOutrank && hasLowerRanksRunning(job),
        mayOutrank && job.spec().tier() == Tier.PRODUCTION,
        now - readySince >= settings.guaranteeTimeout() ? coveredDepth : 0,
        starvedDepths(job, uses, now),
        /* borrowing= */ coveredDepth == 0,
        /* ownQueueFirst= */ coveredDepth == 0 || !isCoveredWithLowerRanks(job, uses));
  }

  private int starvedDepths(Job job, Coverage.Uses uses, long now) {
    int depths = 0;
    for (Queue level : job.queue().lineage()) {
      if (starvation.fairClaimFrom(level, job.queue()) <= now
          && shares.dimensionExceeded(level, job, uses) < 0) {
        depths |= 1 << level.depth();
      }
    }
    return depths;
  }

  private boolean isCoveredWithLowerRanks(Job job, Coverage.Uses uses) {
    return job.queue().lineage().stream()
        .anyMatch(
            level ->
                coverage.gap(
                        level, job, d -> uses.of(level.account(), d) + job.taskRequest().get(d))
                    == null);
  }
}
