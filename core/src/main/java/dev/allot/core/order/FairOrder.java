package dev.allot.core.order;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Queue;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Lines in the order in which they are served, from the root down. Each level keeps its children
 * sorted, so finding the next line after a start costs one re-sort of each level above it.
 */
public final class FairOrder {
  private static final int COVERED = 0;
  private static final int WEIGHTED = 1;
  private static final int WEIGHTLESS = 2;

  /** A line under the job that was first in it when it was put here. */
  private record Entry(Line line, Job job) implements Comparable<Entry> {
    /** By the line's rank, since the job's may have changed. */
    @Override
    public int compareTo(Entry other) {
      int order = other.line.key.rank().compareTo(line.key.rank());
      return order != 0 ? order : Line.WITHIN_RANK.compare(job, other.job);
    }
  }

  /**
   * A queue with waiting lines at or below it. Its sort key changes only while it is out of its
   * parent's set.
   */
  private static final class Branch implements Comparable<Branch> {
    final Queue queue;
    final @Nullable Branch parent;
    final NavigableSet<Branch> children = new TreeSet<>();
    final Map<String, NavigableSet<Entry>> byUser = new LinkedHashMap<>();
    @Nullable Entry next;
    boolean stale;
    int standing;
    double ratio;
    double tieBreak;

    Branch(Queue queue, @Nullable Branch parent) {
      this.queue = queue;
      this.parent = parent;
    }

    @Override
    public int compareTo(Branch other) {
      int order = Integer.compare(standing, other.standing);
      order = order != 0 ? order : Double.compare(ratio, other.ratio);
      order = order != 0 ? order : Double.compare(tieBreak, other.tieBreak);
      return order != 0 ? order : Integer.compare(queue.index(), other.queue.index());
    }
  }

  private final Cluster cluster;
  private final Coverage coverage;
  private final Pool pool;
  private final @Nullable Branch[] branches;
  private final Branch root;
  private final Map<Line, Entry> entries = new HashMap<>();
  private final List<Branch> stale = new ArrayList<>();

  /** Valid until the queue tree is replaced. */
  public FairOrder(Cluster cluster, Coverage coverage, Pool pool) {
    this.pool = pool;
    this.cluster = cluster;
    this.coverage = coverage;
    this.branches = new Branch[cluster.queues().all().size()];
    this.root = branch(cluster.queues().root());
  }

  /** Adds a line, or moves it after its first job has changed. */
  public void put(Line line) {
    remove(line);
    Entry entry = new Entry(line, line.first());
    entries.put(line, entry);
    branch(line.leaf()).byUser.computeIfAbsent(line.key.user(), _ -> new TreeSet<>()).add(entry);
    touch(line.leaf());
  }

  public void remove(Line line) {
    Entry entry = entries.remove(line);
    if (entry != null) {
      branch(line.leaf())
          .byUser
          .computeIfPresent(
              line.key.user(), (_, lines) -> lines.remove(entry) && lines.isEmpty() ? null : lines);
      touch(line.leaf());
    }
  }

  /** Notes that a queue's use has moved. */
  public void touch(Queue queue) {
    Branch branch = branch(queue);
    if (!branch.stale) {
      branch.stale = true;
      stale.add(branch);
    }
  }

  public @Nullable Line first() {
    for (Branch branch : stale) {
      branch.stale = false;
      for (Branch level = branch; level.parent != null; level = level.parent) {
        resort(level, level.parent);
      }
    }
    stale.clear();
    return root.children.isEmpty() ? null : requireNonNull(root.children.first().next).line();
  }

  private Branch branch(Queue queue) {
    Branch branch = branches[queue.index()];
    if (branch == null) {
      Queue parent = queue.parent();
      branch = new Branch(queue, parent == null ? null : branch(parent));
      branches[queue.index()] = branch;
    }
    return branch;
  }

  private void resort(Branch branch, Branch parent) {
    if (branch.next != null) {
      parent.children.remove(branch);
    }
    Branch firstChild = branch.children.isEmpty() ? null : branch.children.first();
    Entry next = firstChild == null ? firstInLeaf(branch) : firstChild.next;
    branch.next = next;
    if (next != null) {
      boolean coveredBelow = firstChild != null && firstChild.standing == COVERED;
      rate(
          branch,
          coveredBelow || (pool == Pool.DECLARED && coverage.coversNext(branch.queue, next.job())));
      parent.children.add(branch);
    }
  }

  private void rate(Branch branch, boolean covered) {
    Queue queue = branch.queue;
    Amounts capacity = cluster.nodes().capacity();
    double weight = queue.weight() > 0 ? queue.weight() : 1;
    branch.tieBreak = capacity.dominantShareOf(queue.holdings(pool).account()::use) / weight;
    if (covered) {
      branch.standing = COVERED;
      branch.ratio = queue.guarantee().dominantShareOf(queue.account()::use);
    } else {
      branch.standing = queue.weight() > 0 ? WEIGHTED : WEIGHTLESS;
      branch.ratio =
          pool == Pool.DECLARED && queue.history().isKept()
              ? queue.history().dominantShare(capacity, cluster.now()) / weight
              : branch.tieBreak;
    }
  }

  private @Nullable Entry firstInLeaf(Branch leaf) {
    Entry first = null;
    for (NavigableSet<Entry> lines : leaf.byUser.values()) {
      if (first == null || goesBefore(lines.first().job(), first.job())) {
        first = lines.first();
      }
    }
    return first;
  }

  private boolean goesBefore(Job job, Job ofOtherUser) {
    int order = ofOtherUser.rank().compareTo(job.rank());
    order = order != 0 ? order : Double.compare(userShare(job), userShare(ofOtherUser));
    return (order != 0 ? order : Line.JOB_ORDER.compare(job, ofOtherUser)) < 0;
  }

  private double userShare(Job job) {
    Cohort user = requireNonNull(job.holdings().users().get(job.spec().user()));
    return cluster.nodes().capacity().dominantShareOf(user.account()::use);
  }
}
