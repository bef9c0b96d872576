package dev.allot.bench.scheduling;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A full cluster that no scheduler made, so that all can start from the very same one. Queues have
 * about their fair shares, nodes have a random mix, and no waiting task fits anywhere.
 *
 * @param tasks oldest first
 * @param free by node
 */
record Layout(Workload workload, List<Task> tasks, List<Size> free) {
  static final long OLDEST_MILLIS = 4 * Millis.HOUR;

  private static final long YOUNGEST_MILLIS = 10 * Millis.SECOND;

  /** A running task. Jobs count from 0, and so do a job's tasks, oldest first. */
  record Task(int job, int index, Size size, int node, long ageMillis) {
    double lostCoreHours() {
      return size.dominantCores() * (double) ageMillis / Millis.HOUR;
    }
  }

  /** A task's place in the fair order. */
  private record Turn(int job, double at) {}

  static Layout of(Workload workload, long seed) {
    Random random = new Random(seed);
    Size[] free = Collections.nCopies(workload.nodes(), Size.NODE).toArray(Size[]::new);
    Set<Size> fitNowhere = new HashSet<>();
    List<Task> placed = new ArrayList<>();
    for (Turn turn : fairOrder(workload, random)) {
      Size size = workload.jobs().get(turn.job()).size();
      int node = fitNowhere.contains(size) ? -1 : roomFor(size, free, random.nextInt(free.length));
      if (node < 0) {
        fitNowhere.add(size);
      } else {
        free[node] = free[node].minus(size);
        double age =
            YOUNGEST_MILLIS
                * Math.pow((double) OLDEST_MILLIS / YOUNGEST_MILLIS, random.nextDouble());
        placed.add(new Task(turn.job(), 0, size, node, (long) age));
      }
    }
    placed.sort(Comparator.comparingLong(Task::ageMillis).reversed());
    int[] started = new int[workload.jobs().size()];
    placed.replaceAll(
        task ->
            new Task(
                task.job(), started[task.job()]++, task.size(), task.node(), task.ageMillis()));
    return new Layout(workload, placed, List.of(free));
  }

  /** By node. */
  Map<Integer, List<Task>> byNode() {
    return tasks.stream().collect(Collectors.groupingBy(Task::node));
  }

  private static List<Turn> fairOrder(Workload workload, Random random) {
    Map<String, Double> shares =
        workload.leaves().stream()
            .collect(Collectors.toMap(Workload.Branch::path, Workload.Branch::share));
    List<Turn> turns = new ArrayList<>();
    for (int job = 0; job < workload.jobs().size(); job++) {
      Workload.Job spec = workload.jobs().get(job);
      double step = spec.size().dominantCores() / requireNonNull(shares.get(spec.queue()));
      for (int task = 0; task < spec.count(); task++) {
        turns.add(new Turn(job, (task + random.nextDouble()) * step));
      }
    }
    turns.sort(Comparator.comparingDouble(Turn::at));
    return turns;
  }

  private static int roomFor(Size size, Size[] free, int from) {
    for (int step = 0; step < free.length; step++) {
      int node = (from + step) % free.length;
      if (size.timesIn(free[node]) > 0) {
        return node;
      }
    }
    return -1;
  }
}
