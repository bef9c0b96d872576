package dev.allot.core.order;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Shape;
import dev.allot.core.job.Rank;
import dev.allot.core.quota.Policy;
import dev.allot.core.resource.Dimensions;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Waiting jobs of one leaf that the scheduler cannot tell apart but for their order. If the first
 * is blocked, all are, so a pass looks at lines and not at jobs.
 */
public final class Line {
  /**
   * Under {@code short_first}, a job of one CPU is overtaken for this many times its time limit.
   */
  private static final long AGEING_FACTOR = 6;

  /** No job is overtaken by one that came later than this after it, so none starves. */
  private static final long LONGEST_OVERTAKEN = 3 * Millis.DAY;

  /** {@code user} is empty unless the leaf's policy tells users apart. */
  record Key(Queue leaf, Shape shape, Rank rank, long timeLimit, String user) {
    static Key of(Job job) {
      return new Key(
          job.queue(),
          job.shape(),
          job.rank(),
          job.spec().timeLimit(),
          job.queue().policy() == Policy.FAIR ? job.spec().user() : "");
    }
  }

  static final Comparator<Job> WITHIN_RANK =
      Comparator.comparingLong(Line::place).thenComparingLong(Job::id);

  /** A job's place in its leaf: by rank, then by the leaf's policy. */
  public static final Comparator<Job> JOB_ORDER =
      Comparator.comparing(Job::rank).reversed().thenComparing(WITHIN_RANK);

  final Key key;
  final Backlog.Kind kind;
  final NavigableSet<Job> jobs = new TreeSet<>(Comparator.comparingLong(Job::id));
  boolean parked;
  boolean capped;
  private boolean searched;

  Line(Key key, Backlog.Kind kind) {
    this.key = key;
    this.kind = kind;
  }

  public Queue leaf() {
    return key.leaf();
  }

  public Job first() {
    return jobs.first();
  }

  public boolean isEmpty() {
    return jobs.isEmpty();
  }

  public Collection<Job> jobs() {
    return Collections.unmodifiableSet(jobs);
  }

  /** Whether victims have been sought for the line. */
  public boolean wasSearched() {
    return searched;
  }

  public void markSearched() {
    searched = true;
  }

  static long place(Job job) {
    if (job.queue().policy() != Policy.SHORT_FIRST) {
      return job.submittedAt();
    }
    // A wide job keeps more others waiting, but weighing it in full would starve it of its turn.
    double cpus = Math.max(1, job.taskRequest().get(Dimensions.CPU) / 1000.0);
    double overtaken = AGEING_FACTOR * Math.sqrt(Math.sqrt(cpus)) * job.spec().timeLimit();
    return job.submittedAt() + (long) Math.min(overtaken, LONGEST_OVERTAKEN);
  }
}
