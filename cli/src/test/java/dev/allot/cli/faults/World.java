package dev.allot.cli.faults;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** The one clock, thread and source of chance of a trial. */
final class World {
  private record Step(long at, long order, Runnable action) {}

  final Bug bug;
  private final SplittableRandom random;
  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::order));

  /** Scales every chance of a mishap, so that seeds range from mild to brutal. */
  private double roughness;

  private long now = 1;
  private long order;

  World(long seed, Bug bug) {
    this.bug = bug;
    random = new SplittableRandom(seed);
    roughness = random.nextDouble(0.2, 2);
  }

  long now() {
    return now;
  }

  void after(long delay, Runnable action) {
    steps.add(new Step(now + delay, order++, action));
  }

  /** Returns whether {@code done} came true in time. */
  boolean runUntil(long end, BooleanSupplier done) {
    while (steps.element().at() <= end) {
      Step step = steps.remove();
      now = step.at();
      step.action().run();
      if (done.getAsBoolean()) {
        return true;
      }
    }
    return false;
  }

  void endMishaps() {
    roughness = 0;
  }

  boolean mishap(double chance) {
    return chance(chance * roughness);
  }

  boolean chance(double chance) {
    return random.nextDouble() < chance;
  }

  int between(long least, long most) {
    return (int) random.nextLong(least, most + 1);
  }

  /** How long a fault lasts: within a lease, within a heartbeat's patience, or past all limits. */
  long outage() {
    return between(100, pick(List.of(3_000, 15_000, 90_000)));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
