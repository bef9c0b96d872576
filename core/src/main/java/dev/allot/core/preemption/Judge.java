package dev.allot.core.preemption;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.event.Reason;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.Coverage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The victim's half of who may take whose place, for one claimant. Taking a victim only ever
 * shields others, so every part of a set that passes passes too.
 */
final class Judge {
  private final Job claimant;
  private final Grounds grounds;
  private final Draft draft;
  private final ClaimRules rules;

  Judge(Job claimant, Grounds grounds, Draft draft, ClaimRules rules) {
    this.claimant = claimant;
    this.grounds = grounds;
    this.draft = draft;
    this.rules = rules;
  }

  Grounds grounds() {
    return grounds;
  }

  /** Rules on a victim that is still there, with the draft's other victims gone. */
  Ruling rule(Victim victim) {
    Job job = victim.job;
    if (job.queue().equals(claimant.queue())) {
      if (job.rank().compareTo(claimant.rank()) >= 0) {
        return Ruling.Shield.NOT_OUTRANKED;
      }
      return grounds.priority() ? new Ruling.Take(Reason.PRIORITY) : Ruling.Shield.NO_GROUND;
    }
    int fork = job.queue().forkDepth(claimant.queue());
    Coverage.Uses uses = victim.launched ? draft::launchedUse : draft::use;
    if (!grounds.tier() && !grounds.guaranteeAcross(fork) && !grounds.fairShareAcross(fork)) {
      return Ruling.Shield.NO_GROUND;
    } else if (job.spec().tier() == Tier.PRODUCTION) {
      return Ruling.Shield.PRODUCTION;
    } else if (!job.queue().settings().preemptible()) {
      return Ruling.Shield.NOT_PREEMPTIBLE;
    } else if (rules.coverage().coversPlaced(job, fork, uses)) {
      return Ruling.Shield.COVERED;
    } else if (grounds.tier()) {
      return new Ruling.Take(Reason.TIER);
    } else if (grounds.guaranteeAcross(fork)) {
      return new Ruling.Take(Reason.GUARANTEE);
    }
    return isSurplus(victim, fork, uses)
        ? new Ruling.Take(Reason.FAIR_SHARE)
        : Ruling.Shield.WITHIN_FAIR_SHARE;
  }

  boolean mayTake(Victim victim) {
    return !victim.gone && rule(victim) instanceof Ruling.Take;
  }

  /**
   * Adds a victim to a set that the draft has gone, if the larger set passes in some order, and
   * returns that order. Otherwise it changes nothing.
   */
  @Nullable List<Victim> takeAlso(List<Victim> taken, Victim victim) {
    boolean passesLast = mayTake(victim);
    List<Victim> all = new ArrayList<>(taken);
    all.add(victim);
    draft.setGone(victim, true);
    List<Victim> order = passesLast ? all : passingOrder(all);
    if (order == null) {
      draft.setGone(victim, false);
    }
    return order;
  }

  void spare(Victim victim) {
    draft.setGone(victim, false);
  }

  /** Takes all the victims, in order, or none if one does not pass. */
  boolean takeAll(List<Victim> victims) {
    for (int i = 0; i < victims.size(); i++) {
      if (!mayTake(victims.get(i))) {
        victims.subList(0, i).forEach(this::spare);
        return false;
      }
      draft.setGone(victims.get(i), true);
    }
    return true;
  }

  /** Works backwards: any victim that passes with all the others gone can safely be the last. */
  private @Nullable List<Victim> passingOrder(List<Victim> gone) {
    List<Victim> rest = new ArrayList<>(gone);
    List<Victim> lastFirst = new ArrayList<>();
    for (int i = rest.size() - 1; i >= 0; i--) {
      Victim victim = rest.get(i);
      draft.setGone(victim, false);
      if (mayTake(victim)) {
        lastFirst.add(rest.remove(i));
        i = rest.size();
      } else {
        draft.setGone(victim, true);
      }
    }
    lastFirst.forEach(victim -> draft.setGone(victim, true));
    return rest.isEmpty() ? lastFirst.reversed() : null;
  }

  private boolean isSurplus(Victim victim, int fork, Coverage.Uses uses) {
    List<Queue> side = victim.job.queue().lineage().subList(fork, victim.job.queue().depth());
    for (int d = 0; d < victim.job.request().size(); d++) {
      boolean surplus =
          victim.holds(d) > 0
              && uses.of(side.getFirst().account(), d) - victim.holds(d)
                  >= rules.shares().of(side.getFirst(), d);
      for (Queue level : side) {
        surplus = surplus && uses.of(level.account(), d) > rules.shares().of(level, d);
      }
      if (surplus) {
        return true;
      }
    }
    return false;
  }
}
