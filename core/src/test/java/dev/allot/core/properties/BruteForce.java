package dev.allot.core.properties;

import dev.allot.core.job.JobSpec;
import dev.allot.core.properties.Model.Run;
import dev.allot.core.properties.Model.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the cheapest plan by trying every set of victims in every order. */
final class BruteForce {
  private static final int MOST_VICTIMS = 10;

  /** The manual's order of cost, without the final count of victims. */
  record Price(boolean leavesOwnQueue, long ranksBelow, double lostWork) {
    static final Comparator<Price> ORDER =
        Comparator.comparing(Price::leavesOwnQueue)
            .thenComparingLong(Price::ranksBelow)
            .thenComparingDouble(Price::lostWork);
  }

  private final Model model;
  private final Work claimant;
  private final Rulebook rules;
  private final List<List<Run>> candidates;

  BruteForce(Model model, Work claimant, Rulebook rules) {
    this.model = model;
    this.claimant = claimant;
    this.rules = rules;
    this.candidates =
        units(model.runs.values()).stream()
            .filter(
                unit ->
                    unit.stream().noneMatch(run -> run.stopping)
                        && rules.reason(unit, Set.of(), true) != null)
            .toList();
  }

  /** Groups attempts into what is preempted as one. */
  static List<List<Run>> units(Collection<Run> runs) {
    Map<List<Long>, List<Run>> units = new LinkedHashMap<>();
    runs.forEach(
        run ->
            units
                .computeIfAbsent(
                    List.of(run.job.id, (long) run.job.taskOf(run.id)), _ -> new ArrayList<>())
                .add(run));
    return List.copyOf(units.values());
  }

  boolean isSmall() {
    return candidates.size() <= MOST_VICTIMS;
  }

  Optional<Price> cheapest() {
    List<Price> prices = new ArrayList<>();
    if (rules.fits(1, runsOf((1 << candidates.size()) - 1))) {
      explore(0, new BitSet(), prices);
    }
    return prices.stream().min(Price.ORDER);
  }

  Price priceOf(Set<Run> victims) {
    boolean leaves = false;
    long ranksBelow = 0;
    double lost = 0;
    for (Run run : victims) {
      JobSpec spec = run.job.spec;
      leaves |= !spec.queue().equals(claimant.spec.queue());
      ranksBelow =
          Math.max(
              ranksBelow,
              model.runs.values().stream()
                  .filter(
                      other ->
                          !other.stopping
                              && !other.job.isRevocable()
                              && other.job.spec.queue().equals(spec.queue())
                              && other.job.spec.rank().compareTo(spec.rank()) < 0)
                  .map(other -> other.job.spec.rank())
                  .distinct()
                  .count());
      double share =
          spec.resources().names().stream()
              .mapToDouble(name -> (double) run.job.asks(name) / model.capacity(name))
              .max()
              .orElse(0);
      lost += share * (model.now - run.savedAt);
    }
    return new Price(leaves && rules.triesOwnQueueFirst(), ranksBelow, lost);
  }

  private void explore(int taken, BitSet seen, List<Price> prices) {
    seen.set(taken);
    Set<Run> gone = runsOf(taken);
    if (rules.fits(1, gone)) {
      prices.add(priceOf(gone));
      return;
    }
    for (int i = 0; i < candidates.size(); i++) {
      if (!seen.get(taken | 1 << i) && rules.reason(candidates.get(i), gone, true) != null) {
        explore(taken | 1 << i, seen, prices);
      }
    }
  }

  private Set<Run> runsOf(int taken) {
    Set<Run> runs = new HashSet<>();
    BitSet.valueOf(new long[] {taken}).stream().forEach(i -> runs.addAll(candidates.get(i)));
    return runs;
  }
}
