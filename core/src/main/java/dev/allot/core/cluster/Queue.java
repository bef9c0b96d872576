package dev.allot.core.cluster;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.job.Rank;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A level of the live tree. It keeps its identity for as long as its path is configured. */
public final class Queue {
  private final String path;
  private final @Nullable Queue parent;
  private final List<Queue> lineage;
  private final Holdings declared = new Holdings();
  private final Holdings lent = new Holdings();

  final List<Queue> children = new ArrayList<>();
  final Totals totals = new Totals();
  final UsageHistory history = new UsageHistory(declared.account());

  int index;
  QueueSpec spec = QueueSpec.PLAIN;
  PreemptionSettings settings = PreemptionSettings.DEFAULTS;
  Policy policy = Policy.FIFO;
  OnLostNode onLostNode = OnLostNode.WAIT;
  @Nullable Queue dedication;
  Resources defaults = Resources.of(Resources.CPU, 1000);
  Amounts guarantee = new Amounts();
  List<Limit> limits = List.of();
  List<Limit> limitsInForce = List.of();
  int volumes;
  long volumeBytes;
  boolean changed;

  Queue(String path, @Nullable Queue parent) {
    this.path = path;
    this.parent = parent;
    this.lineage =
        parent == null
            ? List.of()
            : Stream.concat(parent.lineage.stream(), Stream.of(this)).toList();
  }

  public String path() {
    return path;
  }

  public @Nullable Queue parent() {
    return parent;
  }

  /** The levels from the root's child down to this one. */
  public List<Queue> lineage() {
    return lineage;
  }

  /** 0 for the root. */
  public int depth() {
    return lineage.size();
  }

  /** The depth of the lowest common ancestor. */
  public int forkDepth(Queue other) {
    int depth = 0;
    while (depth < Math.min(depth(), other.depth())
        && lineage.get(depth).equals(other.lineage.get(depth))) {
      depth++;
    }
    return depth;
  }

  public boolean isWithin(Queue level) {
    return level.depth() == 0
        || (depth() >= level.depth() && lineage.get(level.depth() - 1).equals(level));
  }

  /** Its place in {@link QueueTree#all()}; it changes with the tree. */
  public int index() {
    return index;
  }

  public List<Queue> children() {
    return Collections.unmodifiableList(children);
  }

  public boolean isLeaf() {
    return children.isEmpty();
  }

  public double weight() {
    return spec.weight();
  }

  public PreemptionSettings settings() {
    return settings;
  }

  public Policy policy() {
    return policy;
  }

  public @Nullable Constraints dedicatedNodes() {
    return spec.dedicatedNodes();
  }

  /** The nearest level, from this one up, that has dedicated nodes. */
  public @Nullable Queue dedication() {
    return dedication;
  }

  public Resources defaults() {
    return defaults;
  }

  /** Empty when nothing is guaranteed. */
  public Amounts guarantee() {
    return guarantee;
  }

  public List<Limit> limits() {
    return limits;
  }

  /** Its own limits and those of every level above, outermost first. */
  public List<Limit> limitsInForce() {
    return limitsInForce;
  }

  public Holdings holdings(Pool pool) {
    return pool == Pool.LENT ? lent : declared;
  }

  /** Like {@link #ranks} and {@link #runningJobs}, it has only what counts against quota. */
  public Account account() {
    return declared.account();
  }

  public NavigableMap<Rank, Cohort> ranks() {
    return declared.ranks();
  }

  public Collection<Job> runningJobs() {
    return declared.runningJobs();
  }

  /** A leaf's unfinished jobs, of every tier. */
  public int jobCount() {
    return declared.jobCount() + lent.jobCount();
  }

  /** How many volumes it and the queues below it have. */
  public int volumes() {
    return volumes;
  }

  public long volumeBytes() {
    return volumeBytes;
  }

  public Totals totals() {
    return totals;
  }

  public UsageHistory history() {
    return history;
  }

  @Override
  public String toString() {
    return path;
  }
}
