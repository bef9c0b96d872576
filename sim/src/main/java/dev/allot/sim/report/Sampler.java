package dev.allot.sim.report;

import dev.allot.api.web.UsageSample;
import dev.allot.api.wire.UsageHistory;
import dev.allot.core.Millis;
import dev.allot.sim.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keeps a bounded number of samples of a run of any length. Time is cut into equal slots, and each
 * keeps the state in which it ended. Slots start at a millisecond, so a short run is exact, and
 * double whenever there are too many samples.
 */
final class Sampler {
  static final int MOST_SAMPLES = 600;

  private final List<UsageSample> samples = new ArrayList<>();
  private long slotMillis = 1;

  void observe(Simulation simulation) {
    long until = simulation.standsUntil();
    // Figures cost a walk of every queue, so they are not taken only to be replaced.
    if (samples.isEmpty() || until == Millis.NEVER || !sameSlot(simulation.now(), until)) {
      take(simulation);
    }
  }

  void take(Simulation simulation) {
    UsageSample sample =
        (samples.isEmpty() ? UsageSample.NONE : samples.getLast()).next(simulation.figures());
    add(sample);
    while (samples.size() > MOST_SAMPLES) {
      slotMillis *= 2;
      List<UsageSample> finer = List.copyOf(samples);
      samples.clear();
      finer.forEach(this::add);
    }
  }

  /** The queues that used most over the run, which puts a parent ahead of its children. */
  List<String> busiest(int most) {
    Map<String, Double> use = new HashMap<>();
    for (UsageSample sample : samples) {
      sample.queues().forEach(queue -> use.merge(queue, sample.dominantShare(queue), Double::sum));
    }
    return use.entrySet().stream()
        .sorted(
            Map.Entry.<String, Double>comparingByValue(Comparator.reverseOrder())
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(most)
        .map(Map.Entry::getKey)
        .toList();
  }

  Map<String, UsageHistory> historyByResource(List<String> queues) {
    TreeSet<String> resources = new TreeSet<>();
    samples.forEach(sample -> resources.addAll(sample.resources()));
    Map<String, UsageHistory> histories = new TreeMap<>();
    resources.forEach(name -> histories.put(name, UsageSample.history(samples, name, queues)));
    return histories;
  }

  /** The first sample always stays, so that charts begin where the run did. */
  private void add(UsageSample sample) {
    if (!samples.isEmpty()) {
      long last = samples.getLast().at();
      if (last == sample.at() || (samples.size() > 1 && sameSlot(last, sample.at()))) {
        samples.removeLast();
      }
    }
    samples.add(sample);
  }

  private boolean sameSlot(long one, long other) {
    return one / slotMillis == other / slotMillis;
  }
}
