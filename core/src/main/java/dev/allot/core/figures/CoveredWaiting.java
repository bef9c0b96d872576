package dev.allot.core.figures;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.job.Rank;
import dev.allot.core.order.Line;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Amounts;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.IntToLongFunction;

/**
 * Counts the ready tasks that a guarantee would cover if each leaf's started by rank and then by
 * age.
 */
final class CoveredWaiting {
  /** The next job of a line, and those behind it. */
  private record Cursor(Job job, Iterator<Job> rest) {}

  private static final Comparator<Cursor> BY_RANK_AND_AGE =
      Comparator.<Cursor, Rank>comparing(cursor -> cursor.job().rank())
          .reversed()
          .thenComparingLong(cursor -> cursor.job().id());

  private final Coverage coverage;

  CoveredWaiting(Coverage coverage) {
    this.coverage = coverage;
  }

  /** A line is left at its first task that is not covered, so a long backlog costs nothing. */
  Map<Queue, Long> byLeaf(Collection<Line> lines) {
    PriorityQueue<Cursor> cursors = new PriorityQueue<>(BY_RANK_AND_AGE);
    for (Line line : lines) {
      // A parent is guaranteed at least what its children are.
      if (line.leaf().lineage().getFirst().guarantee().size() > 0) {
        advance(line.jobs().iterator(), cursors);
      }
    }
    Map<Queue, Amounts> counted = new HashMap<>();
    Map<Queue, Long> covered = new HashMap<>();
    while (!cursors.isEmpty()) {
      Cursor cursor = cursors.remove();
      Job job = cursor.job();
      Amounts before = counted.computeIfAbsent(job.queue(), _ -> new Amounts());
      long tasks = coveredTasks(job, before);
      before.add(job.taskRequest(), tasks);
      covered.merge(job.queue(), tasks * job.width(), Long::sum);
      if (tasks == job.readyCount()) {
        advance(cursor.rest(), cursors);
      }
    }
    return covered;
  }

  private static void advance(Iterator<Job> jobs, PriorityQueue<Cursor> cursors) {
    if (jobs.hasNext()) {
      cursors.add(new Cursor(jobs.next(), jobs));
    }
  }

  private long coveredTasks(Job job, Amounts counted) {
    long most = 0;
    for (Queue level : job.queue().lineage()) {
      IntToLongFunction use =
          d -> Coverage.useAtRank(level, job, Coverage.Uses.PRESENT, d) + counted.get(d);
      if (coverage.gap(level, job, d -> use.applyAsLong(d) + job.taskRequest().get(d)) == null) {
        Amounts guarantee = level.guarantee();
        Amounts unused =
            Amounts.of(
                job.request().size(),
                d -> guarantee.get(d) > 0 ? guarantee.get(d) - use.applyAsLong(d) : Long.MAX_VALUE);
        most = Math.max(most, Math.min(job.readyCount(), unused.slots(job.taskRequest())));
      }
    }
    return most;
  }
}
