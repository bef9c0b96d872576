package dev.allot.sim.score;

import dev.allot.core.Millis;
import dev.allot.core.resource.ResourceSeconds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The sums behind one {@link Score}. */
final class Tally {
  /** Keeps very short tasks from swamping the mean slowdown. */
  private static final long SHORTEST_RUN = 10 * Millis.SECOND;

  private final Map<Long, Long> tasksByWait = new HashMap<>();
  private long finished;
  private double slowdowns;
  long jobs;
  long rejected;
  long stillWaiting;
  long preemptions;
  ResourceSeconds used = ResourceSeconds.NONE;
  ResourceSeconds lost = ResourceSeconds.NONE;

  void waited(long millis, long tasks) {
    if (tasks > 0) {
      tasksByWait.merge(millis, tasks, Long::sum);
    }
  }

  void finished(long sinceSubmission, long runtime) {
    finished++;
    slowdowns += Math.max(1, (double) sinceSubmission / Math.max(SHORTEST_RUN, runtime));
  }

  void add(Tally other) {
    other.tasksByWait.forEach(this::waited);
    finished += other.finished;
    slowdowns += other.slowdowns;
    jobs += other.jobs;
    rejected += other.rejected;
    stillWaiting += other.stillWaiting;
    preemptions += other.preemptions;
    used = used.plus(other.used);
    lost = lost.plus(other.lost);
  }

  Score score(ResourceSeconds capacity) {
    List<Map.Entry<Long, Long>> waits =
        tasksByWait.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList();
    long tasks = waits.stream().mapToLong(Map.Entry::getValue).sum();
    double waited =
        waits.stream().mapToDouble(wait -> (double) wait.getKey() * wait.getValue()).sum();
    Map<String, Double> utilization = new TreeMap<>();
    capacity
        .amounts()
        .forEach((name, all) -> utilization.put(name, all > 0 ? round(used.get(name) / all) : 0));
    return new Score(
        jobs,
        rejected,
        stillWaiting,
        Duration.ofMillis(Math.round(waited / Math.max(1, tasks))),
        waitAt(waits, Math.ceilDiv(tasks, 2)),
        waitAt(waits, Math.ceilDiv(tasks * 95, 100)),
        waitAt(waits, tasks),
        round(slowdowns / Math.max(1, finished)),
        used,
        utilization,
        preemptions,
        lost);
  }

  private static Duration waitAt(List<Map.Entry<Long, Long>> waits, long rank) {
    long seen = 0;
    for (Map.Entry<Long, Long> wait : waits) {
      seen += wait.getValue();
      if (seen >= rank) {
        return Duration.ofMillis(wait.getKey());
      }
    }
    return Duration.ZERO;
  }

  private static double round(double value) {
    return Math.rint(value * 1e4) / 1e4;
  }
}
