package dev.allot.bench.scheduling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Judges a claim's victims from the layout alone, in the same way for every scheduler. */
final class Victims {
  private Victims() {}

  /** How many of the claim's tasks fit once the victims are gone. */
  static int roomMade(Layout layout, Size size, List<Layout.Task> victims) {
    return freeWithout(layout, victims).stream().mapToInt(size::timesIn).sum();
  }

  /** How many victims could all be put back, dearest first, with {@code placed} still fitting. */
  static int spare(Layout layout, Size size, int placed, List<Layout.Task> victims) {
    List<Size> free = freeWithout(layout, victims);
    int room = roomMade(layout, size, victims);
    int spare = 0;
    for (Layout.Task victim :
        victims.stream()
            .sorted(Comparator.comparingDouble(Layout.Task::lostCoreHours).reversed())
            .toList()) {
      Size before = free.get(victim.node());
      Size after = before.minus(victim.size());
      int left = room - size.timesIn(before) + size.timesIn(after);
      if (left >= placed) {
        free.set(victim.node(), after);
        room = left;
        spare++;
      }
    }
    return spare;
  }

  /**
   * The least work that any set of victims loses in making room for the job. It is exact but for
   * ignoring the queues, whose rules can only raise it.
   */
  static double leastLoss(Layout layout, Workload.Job job) {
    Map<Integer, List<Layout.Task>> tasks = layout.byNode();
    double[] least = new double[job.count() + 1];
    Arrays.fill(least, 1, least.length, Double.POSITIVE_INFINITY);
    for (int node = 0; node < layout.free().size(); node++) {
      double[] here =
          lossByTasksFitted(
              layout.free().get(node), tasks.getOrDefault(node, List.of()), job.size());
      for (int total = job.count(); total > 0; total--) {
        for (int fitted = 1; fitted < here.length && fitted <= total; fitted++) {
          least[total] = Math.min(least[total], least[total - fitted] + here[fitted]);
        }
      }
    }
    return least[job.count()];
  }

  /**
   * A covering knapsack: {@code loss[c][g]} is the least loss that leaves c cores and g GiB free.
   */
  private static double[] lossByTasksFitted(Size free, List<Layout.Task> tasks, Size size) {
    double[][] loss = new double[Size.NODE.cores() + 1][Size.NODE.gibibytes() + 1];
    for (int cores = 0; cores < loss.length; cores++) {
      Arrays.fill(
          loss[cores],
          cores <= free.cores() ? free.gibibytes() + 1 : 0,
          loss[cores].length,
          Double.POSITIVE_INFINITY);
    }
    for (Layout.Task task : tasks) {
      double cost = task.lostCoreHours();
      for (int cores = loss.length - 1; cores >= 0; cores--) {
        double[] with = loss[cores];
        double[] without = loss[Math.max(0, cores - task.size().cores())];
        for (int memory = with.length - 1; memory >= 0; memory--) {
          with[memory] =
              Math.min(with[memory], without[Math.max(0, memory - task.size().gibibytes())] + cost);
        }
      }
    }
    return IntStream.rangeClosed(0, size.timesIn(Size.NODE))
        .mapToDouble(fitted -> loss[fitted * size.cores()][fitted * size.gibibytes()])
        .toArray();
  }

  private static List<Size> freeWithout(Layout layout, List<Layout.Task> victims) {
    List<Size> free = new ArrayList<>(layout.free());
    victims.forEach(victim -> free.set(victim.node(), free.get(victim.node()).plus(victim.size())));
    return free;
  }
}
