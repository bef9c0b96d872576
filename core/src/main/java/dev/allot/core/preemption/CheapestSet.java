package dev.allot.core.preemption;

import dev.allot.core.placement.Fit;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest victims that meet a {@link Fit}: greedily first, and then by branch and bound
 * for a given number of steps. It is exact whenever the steps suffice.
 */
final class CheapestSet {
  /** With more candidates, the steps would be spent in one corner of the search. */
  private static final int MOST_TO_BRANCH_ON = 256;

  /** A candidate and the part of what is missing that it frees. Twins sort next to each other. */
  private record Rated(Victim victim, double use) implements Comparable<Rated> {
    @Override
    public int compareTo(Rated other) {
      Cost cost = victim.cost;
      Cost otherCost = other.victim.cost;
      int order = cost.compareClass(otherCost);
      order =
          order != 0
              ? order
              : Double.compare(cost.lostWork() / use, otherCost.lostWork() / other.use);
      order =
          order != 0
              ? order
              : Double.compare(cost.victims() / use, otherCost.victims() / other.use);
      order = order != 0 ? order : Long.compare(other.victim.job.id(), victim.job.id());
      order =
          order != 0
              ? order
              : Long.compare(victim.firstNode().ordinal(), other.victim.firstNode().ordinal());
      return order != 0 ? order : Victim.NEWEST_FIRST.compare(victim, other.victim);
    }
  }

  private final Judge judge;
  private final Fit chosen;

  /** With every candidate gone that the present branch has not ruled out. */
  private final Fit hoped;

  private final List<Victim> candidates = new ArrayList<>();

  /** By candidate and dimension: the least work lost per unit freed, from that candidate on. */
  private double[][] leastLossPerUnit = {};

  private @Nullable List<Victim> best;
  private @Nullable Cost bestCost;
  private long stepsLeft;

  private CheapestSet(Judge judge, Supplier<Fit> goal, long steps) {
    this.judge = judge;
    this.chosen = goal.get();
    this.hoped = goal.get();
    this.stepsLeft = steps;
  }

  /**
   * Returns victims in an order that passes, none of which can be spared, or null. The draft is
   * left as it was.
   *
   * @param among cheapest first
   * @param known a set that is known to pass and to meet the goal
   */
  static @Nullable List<Victim> find(
      List<Victim> among,
      Judge judge,
      Supplier<Fit> goal,
      int dimensions,
      long steps,
      @Nullable List<Victim> known) {
    CheapestSet search = new CheapestSet(judge, goal, steps);
    if (search.chosen.isMet()) {
      return List.of();
    }
    Cost ceiling = search.admit(among, dimensions, /* cuts= */ true);
    List<Victim> found = search.solve(known);
    if (ceiling == null || (found != null && !ceiling.isBelow(Cost.of(found)))) {
      return found;
    }
    // The cheapest candidates do not pass together, so dearer ones may be needed after all.
    CheapestSet wider = new CheapestSet(judge, goal, steps);
    wider.admit(among, dimensions, /* cuts= */ false);
    return wider.solve(found);
  }

  private @Nullable List<Victim> solve(@Nullable List<Victim> known) {
    if (!hoped.isMet()) {
      return known;
    }
    offer(known);
    offer(greedy());
    if (candidates.size() <= MOST_TO_BRANCH_ON) {
      branch(0, List.of(), Cost.ZERO);
    }
    return best == null ? null : withoutSpares(best, chosen);
  }

  /** Spares, dearest first, each victim that the fit can do without. The fit is left as it was. */
  static List<Victim> withoutSpares(List<Victim> victims, Fit fit) {
    if (victims.size() < 2 && !fit.isMet()) {
      return victims;
    }
    victims.forEach(victim -> victim.leave(fit));
    Set<Victim> spared = new HashSet<>();
    List<Victim> dearestFirst = new ArrayList<>(victims);
    dearestFirst.sort(Victim.CHEAPEST_FIRST.reversed());
    for (Victim victim : dearestFirst) {
      victim.stay(fit);
      if (fit.isMet()) {
        spared.add(victim);
      } else {
        victim.leave(fit);
      }
    }
    List<Victim> needed = new ArrayList<>(victims);
    if (!spared.isEmpty()) {
      needed.removeAll(spared);
    }
    needed.forEach(victim -> victim.stay(fit));
    return needed;
  }

  /**
   * Keeps the useful candidates, ordered by the work that each loses for the good it does. If it
   * {@code cuts}, it leaves out those that alone cost more than the cheapest few which make the
   * room, and returns that cost if there were any.
   */
  private @Nullable Cost admit(List<Victim> among, int dimensions, boolean cuts) {
    Cost enough = Cost.ZERO;
    Cost ceiling = null;
    Amounts missing = Amounts.of(dimensions, chosen::missing);
    List<Rated> rated = new ArrayList<>();
    for (Victim victim : among) {
      if (cuts && hoped.isMet() && enough.isBelow(victim.cost)) {
        ceiling = enough;
        break;
      } else if (victim.helps(chosen) && judge.mayTake(victim)) {
        enough = hoped.isMet() ? enough : enough.plus(victim.cost);
        double use = missing.dominantShareOf(d -> Math.min(missing.get(d), victim.holds(d)));
        rated.add(new Rated(victim, use > 0 ? use : 1));
        victim.leave(hoped);
      }
    }
    Collections.sort(rated);
    rated.forEach(each -> candidates.add(each.victim()));

    leastLossPerUnit = new double[candidates.size() + 1][dimensions];
    Arrays.fill(leastLossPerUnit[candidates.size()], Double.MAX_VALUE);
    for (int i = candidates.size() - 1; i >= 0; i--) {
      Victim victim = candidates.get(i);
      for (int d = 0; d < dimensions; d++) {
        double later = leastLossPerUnit[i + 1][d];
        leastLossPerUnit[i][d] =
            victim.holds(d) == 0
                ? later
                : Math.min(later, victim.cost.lostWork() / victim.holds(d));
      }
    }
    return ceiling;
  }

  private @Nullable List<Victim> greedy() {
    List<Victim> taken = new ArrayList<>();
    for (Victim victim : candidates) {
      if (chosen.isMet()) {
        break;
      } else if (victim.helps(chosen) && judge.takeAll(List.of(victim))) {
        taken.add(victim);
        victim.leave(chosen);
      }
    }
    boolean met = chosen.isMet();
    for (Victim victim : taken) {
      judge.spare(victim);
      victim.stay(chosen);
    }
    return met ? withoutSpares(taken, chosen) : null;
  }

  private void branch(int from, List<Victim> taken, Cost cost) {
    if (chosen.isMet()) {
      offer(taken);
      return;
    }
    int next = from;
    for (;
        next < candidates.size() && stepsLeft-- > 0 && hoped.isMet() && mayBeatBest(cost, next);
        next++) {
      Victim victim = candidates.get(next);
      Cost with = cost.plus(victim.cost);
      boolean twinWasTried = next > from && victim.isTwinOf(candidates.get(next - 1));
      List<Victim> order =
          twinWasTried || !beatsBest(with) || !victim.helps(chosen)
              ? null
              : judge.takeAlso(taken, victim);
      if (order != null) {
        victim.leave(chosen);
        branch(next + 1, order, with);
        victim.stay(chosen);
        judge.spare(victim);
      }
      victim.stay(hoped);
    }
    candidates.subList(from, next).forEach(victim -> victim.leave(hoped));
  }

  private boolean mayBeatBest(Cost cost, int from) {
    double stillToLose = 0;
    for (int d = 0; d < leastLossPerUnit[from].length; d++) {
      stillToLose = Math.max(stillToLose, chosen.missing(d) * leastLossPerUnit[from][d]);
    }
    Cost next = candidates.get(from).cost;
    return beatsBest(
        cost.plus(
            new Cost(next.foreign(), next.foreign() ? next.ranksBelow() : 0, stillToLose, 0, 0)));
  }

  private boolean beatsBest(Cost cost) {
    return bestCost == null || cost.isBelow(bestCost);
  }

  private void offer(@Nullable List<Victim> victims) {
    if (victims != null && beatsBest(Cost.of(victims))) {
      best = victims;
      bestCost = Cost.of(victims);
    }
  }
}
