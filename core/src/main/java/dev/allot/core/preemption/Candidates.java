package dev.allot.core.preemption;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The running tasks that a claimant may take and whose room it could use. */
final class Candidates {
  private final Job claimant;
  private final List<Victim> all = new ArrayList<>();
  private final Map<Node, List<Victim>> byNode = new HashMap<>();
  private final List<Victim> underLimits = new ArrayList<>();
  private final List<Limit> limits;
  private final Map<Ruling.Shield, Integer> shielded = new EnumMap<>(Ruling.Shield.class);
  private long nextMaturity = Millis.NEVER;
  private long examined;

  private Candidates(Job claimant) {
    this.claimant = claimant;
    this.limits = Fit.limitsOn(claimant);
  }

  static Candidates find(
      Job claimant, Judge judge, Collection<Queue> leaves, long now, boolean mayErase) {
    Candidates candidates = new Candidates(claimant);
    for (Queue leaf : leaves) {
      candidates.examined++;
      leaf.runningJobs().forEach(job -> candidates.examine(job, judge, now, mayErase));
    }
    return candidates;
  }

  Candidates only(Collection<Victim> victims) {
    Candidates fewer = new Candidates(claimant);
    victims.forEach(fewer::add);
    return fewer;
  }

  List<Victim> all() {
    return all;
  }

  List<Victim> on(Node node) {
    return byNode.getOrDefault(node, List.of());
  }

  /** Those that count against one of the claimant's limits, and so may help from any node. */
  List<Victim> underLimits() {
    return underLimits;
  }

  /** How many running attempts each shield protects. */
  Map<Ruling.Shield, Integer> shielded() {
    return shielded;
  }

  /** When the first task that is too young to take will have run long enough. */
  long nextMaturity() {
    return nextMaturity;
  }

  long examined() {
    return examined;
  }

  /** Sets each victim's cost. It must be repeated when the grounds change, or a rank is emptied. */
  void price(Grounds grounds, Draft draft, Amounts capacity, long now) {
    Job priced = null;
    double share = 0;
    int ranksBelow = 0;
    for (Victim victim : all) {
      if (!victim.job.equals(priced)) {
        priced = victim.job;
        share = capacity.dominantShareOf(priced.request()::get);
        ranksBelow = ranksRunningBelow(priced, draft);
      }
      long unsaved = 0;
      for (Attempt member : victim.members) {
        unsaved += now - member.savedAt();
      }
      boolean foreign = grounds.ownQueueFirst() && !victim.job.queue().equals(claimant.queue());
      victim.cost =
          victim.launched
              ? new Cost(foreign, ranksBelow, share * unsaved, victim.members.size(), 0)
              : new Cost(false, 0, 0, 0, 1);
    }
    underLimits.sort(
        Comparator.<Victim, Cost>comparing(victim -> victim.cost, Cost::compareClass)
            .thenComparingDouble(
                victim -> victim.cost.lostWork() / capacity.dominantShareOf(victim::holds))
            .thenComparing(Victim.NEWEST_FIRST));
  }

  private static int ranksRunningBelow(Job job, Draft draft) {
    int ranks = 0;
    for (Cohort lower : job.queue().ranks().headMap(job.rank()).values()) {
      ranks += draft.runningAttempts(lower.account()) > 0 ? 1 : 0;
    }
    return ranks;
  }

  private void examine(Job job, Judge judge, long now, boolean mayErase) {
    // The tasks of one job differ to the judge only in whether they were launched.
    Ruling launchedRuling = null;
    for (Task task : job.tasks()) {
      examined++;
      Victim victim = task.liveMembers() == 0 ? null : new Victim(task);
      if (victim == null || !(victim.launched || mayErase) || !isWorthTaking(victim)) {
        continue;
      }
      Ruling ruling =
          victim.launched && launchedRuling != null ? launchedRuling : judge.rule(victim);
      launchedRuling = victim.launched ? ruling : launchedRuling;
      if (ruling instanceof Ruling.Take && victim.launched) {
        ruling = requireNonNullElse(shieldOf(victim, now), ruling);
      }
      if (ruling instanceof Ruling.Shield shield) {
        shielded.merge(shield, victim.members.size(), Integer::sum);
      } else {
        add(victim);
      }
    }
  }

  private boolean isWorthTaking(Victim victim) {
    boolean useful = isUnderLimit(victim);
    for (Attempt member : victim.members) {
      if (member.stop() != null) {
        return false;
      }
      useful = useful || Misfit.isEligible(claimant, member.node());
    }
    return useful;
  }

  private Ruling.@Nullable Shield shieldOf(Victim victim, long now) {
    for (Attempt member : victim.members) {
      if (!member.node().isReachable()) {
        return Ruling.Shield.UNREACHABLE;
      }
    }
    long matureAt =
        Millis.after(
            victim.members.getFirst().startedAt(), victim.job.queue().settings().minRuntime());
    if (matureAt <= now) {
      return null;
    }
    nextMaturity = Math.min(nextMaturity, matureAt);
    return Ruling.Shield.TOO_YOUNG;
  }

  private boolean isUnderLimit(Victim victim) {
    for (Limit limit : limits) {
      if (Fit.charge(victim.job, limit) > 0) {
        return true;
      }
    }
    return false;
  }

  private void add(Victim victim) {
    all.add(victim);
    for (Attempt member : victim.members) {
      List<Victim> here = byNode.computeIfAbsent(member.node(), _ -> new ArrayList<>());
      if (here.isEmpty() || !here.getLast().equals(victim)) {
        here.add(victim);
      }
    }
    if (isUnderLimit(victim)) {
      underLimits.add(victim);
    }
  }
}
