package dev.allot.core.explain;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Task;
import dev.allot.core.job.Tier;
import dev.allot.core.preemption.Claim;
import dev.allot.core.preemption.ClaimRules;
import dev.allot.core.preemption.Search;
import dev.allot.core.quota.Coverage;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Why a job's next task has not claimed room, and when it will, by the rules and search that claims
 * use.
 */
final class ClaimProspects {
  /** Each look ahead is a whole search. */
  private static final int MOST_LOOKS_AHEAD = 6;

  private final Cluster cluster;
  private final Coverage coverage;
  private final FairShares shares;
  private final Starvation starvation;
  private final ClaimRules rules;
  private final Job job;
  private final long now;
  private final List<Finding> findings = new ArrayList<>();
  private final NavigableSet<Long> timeouts = new TreeSet<>();
  private long startsBy = Millis.NEVER;

  ClaimProspects(
      Cluster cluster,
      Coverage coverage,
      FairShares shares,
      Starvation starvation,
      ClaimRules rules,
      Job job) {
    this.cluster = cluster;
    this.coverage = coverage;
    this.shares = shares;
    this.starvation = starvation;
    this.rules = rules;
    this.job = job;
    this.now = cluster.now();
  }

  List<Finding> find() {
    Task task = job.task(job.nextReady(0));
    if (!job.queue().settings().enabled()) {
      return List.of(new ClaimFinding.ClaimsDisabled(job.queue().path()));
    } else if (task != null && ClaimRules.isBudgetSpent(task, rules.atBest(job, now).borrowing())) {
      return List.of(new ClaimFinding.BudgetSpent(task.wins()));
    }
    findRank();
    findGuarantee();
    job.queue().lineage().forEach(this::findFairShare);
    findVictims();
    return findings;
  }

  /** When the victims of the plan that {@link #find} foresaw will be gone at the latest. */
  long startsBy() {
    return startsBy;
  }

  private void findRank() {
    boolean outranks = ClaimRules.hasLowerRanksRunning(job);
    if (!outranks) {
      findings.add(new ClaimFinding.NoLowerRank(job.queue().path()));
    }
    if (outranks || job.spec().tier() == Tier.PRODUCTION) {
      noteTimeout("priority_timeout", afterWaiting(job.queue().settings().priorityTimeout()));
    }
  }

  private void findGuarantee() {
    Dimensions dimensions = cluster.dimensions();
    for (Queue level : job.queue().lineage().reversed()) {
      switch (coverage.gapForNext(level, job, Coverage.Uses.PRESENT)) {
        case null -> {
          noteTimeout("guarantee_timeout", afterWaiting(job.queue().settings().guaranteeTimeout()));
          return;
        }
        case Coverage.Gap.Exceeded(int d, long use) ->
            findings.add(
                new ClaimFinding.OverGuarantee(
                    level.path(),
                    dimensions.name(d),
                    dimensions.single(d, level.guarantee().get(d)),
                    dimensions.single(d, use)));
        case Coverage.Gap.GuaranteedElsewhere(int d) ->
            findings.add(new ClaimFinding.NotGuaranteed(level.path(), dimensions.name(d)));
        case Coverage.Gap.NothingGuaranteed _ -> {
          if (level.isLeaf()) {
            findings.add(new ClaimFinding.NotGuaranteed(level.path(), null));
          }
        }
      }
    }
  }

  private void findFairShare(Queue level) {
    Dimensions dimensions = cluster.dimensions();
    PreemptionSettings settings = job.queue().settings();
    int over = shares.dimensionExceeded(level, job, Coverage.Uses.PRESENT);
    long claimsFrom = starvation.fairClaimFrom(level, job.queue());
    if (over >= 0) {
      findings.add(
          new ClaimFinding.OverFairShare(
              level.path(),
              dimensions.name(over),
              dimensions.single(over, (long) shares.of(level, over)),
              dimensions.single(over, level.account().use(over) + job.taskRequest().get(over))));
    } else if (claimsFrom == Millis.NEVER && settings.fairShareTimeout() != Millis.NEVER) {
      findings.add(
          new ClaimFinding.NearFairShare(
              level.path(),
              dimensions.resources(level.account()::use),
              shares.resourcesOf(level),
              settings.fairShareThreshold()));
    } else {
      noteTimeout("fair_share_timeout", claimsFrom);
    }
  }

  private void findVictims() {
    long at = now;
    for (int look = 0; look < MOST_LOOKS_AHEAD && at != Millis.NEVER; look++) {
      Search.Result result = Search.run(cluster, rules, job, at, 1, /* mayErase= */ false);
      if (!result.claims().isEmpty()) {
        foresee(result.claims().getFirst(), at);
        return;
      } else if (look == 0 && !result.failedOn().isEmpty()) {
        findings.add(new ClaimFinding.TooFewVictims(result.takeable()));
        result
            .shielded()
            .forEach((shield, tasks) -> findings.add(new ClaimFinding.Shielded(tasks, shield)));
      }
      at = Math.min(result.retryAt(), requireNonNullElse(timeouts.higher(at), Millis.NEVER));
    }
  }

  private void foresee(Claim claim, long at) {
    findings.add(
        new ClaimFinding.WillPreempt(
            claim.victims().stream().mapToInt(victim -> victim.task().liveMembers()).sum(),
            Duration.ofMillis(at - now)));
    startsBy =
        claim.victims().stream()
            .mapToLong(victim -> victim.task().job().killTimeFrom(at))
            .max()
            .orElse(at);
  }

  private long afterWaiting(long timeout) {
    return Millis.after(job.readySince(job.nextReady(0)), timeout);
  }

  private void noteTimeout(String setting, long passesAt) {
    Finding pending =
        new ClaimFinding.TimeoutPending(
            setting, passesAt == Millis.NEVER ? null : Duration.ofMillis(passesAt - now));
    if (passesAt > now && !findings.contains(pending)) {
      findings.add(pending);
      timeouts.add(passesAt);
    }
  }
}
