package dev.allot.sim.trace;

import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The most of each resource that recorded jobs held at once: the least that the cluster had. */
final class PeakUse {
  private record Step(long at, int sign, Resources resources) {}

  private final List<Step> steps = new ArrayList<>();
  private final Map<Resources, Resources> shared = new HashMap<>();

  void add(long startedAt, long runtime, Resources held) {
    Resources resources = shared.computeIfAbsent(held, same -> same);
    steps.add(new Step(startedAt, 1, resources));
    steps.add(new Step(startedAt + runtime, -1, resources));
  }

  Resources most() {
    steps.sort(Comparator.comparingLong(Step::at).thenComparingInt(Step::sign));
    Map<String, Long> held = new HashMap<>();
    Map<String, Long> most = new HashMap<>();
    for (Step step : steps) {
      step.resources()
          .amounts()
          .forEach(
              (name, amount) ->
                  most.merge(name, held.merge(name, step.sign() * amount, Long::sum), Math::max));
    }
    most.replaceAll((_, amount) -> Math.min(amount, Units.MAX_AMOUNT));
    return new Resources(most);
  }
}
