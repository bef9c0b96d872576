package dev.allot.core.share;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Queue;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Each queue's fair share of each resource, recomputed only below the levels whose demand moved.
 */
public final class FairShares {
  private final Cluster cluster;
  private final BitSet moved = new BitSet();
  private long sizeVersion = -1;
  private int dimensions;
  private double[][] shares = {};

  /**
   * Capped by the limits at and below each queue: a share that it cannot use is others' to have.
   */
  private long[][] demands = {};

  public FairShares(Cluster cluster) {
    this.cluster = cluster;
  }

  public double of(Queue queue, int dimension) {
    return dimension < dimensions ? shares[queue.index()][dimension] : 0;
  }

  public Resources resourcesOf(Queue queue) {
    return cluster.dimensions().resources(d -> Math.round(of(queue, d)));
  }

  /**
   * The first resource of which the job's next task would take a level past its fair share, or -1.
   */
  public int dimensionExceeded(Queue level, Job job, Coverage.Uses uses) {
    for (int d = 0; d < job.request().size(); d++) {
      long asked = job.taskRequest().get(d);
      if (asked > 0 && uses.of(level.account(), d) + asked > of(level, d)) {
        return d;
      }
    }
    return -1;
  }

  /** Notes that a leaf's account has moved. */
  public void touch(Queue leaf) {
    for (Queue level = leaf; level != null && !moved.get(level.index()); level = level.parent()) {
      moved.set(level.index());
    }
  }

  /**
   * Brings the shares up to date, and returns the indexes of the queues whose share or use moved.
   */
  public BitSet update() {
    List<Queue> queues = cluster.queues().all();
    BitSet toDivide = new BitSet();
    if (sizeVersion != cluster.changes().sizeVersion()
        || dimensions != cluster.dimensions().size()) {
      startOver(queues.size());
      toDivide.or(moved);
    }
    for (int i = moved.length() - 1; i >= 0; i = moved.previousSetBit(i - 1)) {
      Queue parent = queues.get(i).parent();
      if (parent != null && updateDemand(queues.get(i))) {
        toDivide.set(parent.index());
      }
    }
    for (int i = toDivide.nextSetBit(0); i >= 0; i = toDivide.nextSetBit(i + 1)) {
      divide(
          queues.get(i),
          shares,
          demands,
          child -> {
            moved.set(child.index());
            toDivide.set(child.index());
          });
    }
    BitSet result = (BitSet) moved.clone();
    moved.clear();
    return result;
  }

  /** The shares that queues would have if all of them wanted everything, by queue index. */
  public List<Resources> steady() {
    List<Queue> queues = cluster.queues().all();
    long[][] caps = new long[queues.size()][dimensions];
    for (Queue queue : queues.reversed()) {
      Arrays.setAll(
          caps[queue.index()], d -> capped(queue, d, cluster.nodes().capacity().get(d), caps));
    }
    double[][] steady = wholeClusterAtRoot(queues.size());
    queues.forEach(queue -> divide(queue, steady, caps, _ -> {}));
    return Arrays.stream(steady)
        .map(share -> cluster.dimensions().resources(d -> Math.round(share[d])))
        .toList();
  }

  private void startOver(int queueCount) {
    sizeVersion = cluster.changes().sizeVersion();
    dimensions = cluster.dimensions().size();
    shares = wholeClusterAtRoot(queueCount);
    demands = new long[queueCount][dimensions];
    moved.clear();
    moved.set(0, queueCount);
  }

  private double[][] wholeClusterAtRoot(int queueCount) {
    double[][] fresh = new double[queueCount][dimensions];
    Arrays.setAll(fresh[0], d -> (double) cluster.nodes().capacity().get(d));
    return fresh;
  }

  private boolean updateDemand(Queue queue) {
    long[] before = demands[queue.index()];
    long[] demand = new long[dimensions];
    // Demand beyond the cluster's size changes no share, so a deep backlog's comings and goings are
    // free.
    Arrays.setAll(demand, d -> capped(queue, d, queue.account().demand(d), demands));
    demands[queue.index()] = demand;
    return !Arrays.equals(before, demand);
  }

  private long capped(Queue queue, int dimension, long ifLeaf, long[][] ofChildren) {
    long amount = queue.isLeaf() ? ifLeaf : 0;
    for (Queue child : queue.children()) {
      amount = Units.saturatedSum(amount, ofChildren[child.index()][dimension]);
    }
    for (Limit limit : queue.limits()) {
      amount = limit.dimension() == dimension ? Math.min(amount, limit.amount()) : amount;
    }
    return Math.min(amount, cluster.nodes().capacity().get(dimension));
  }

  private void divide(Queue parent, double[][] into, long[][] caps, Consumer<Queue> onChange) {
    List<Queue> children = parent.children();
    for (int d = 0; d < dimensions && !children.isEmpty(); d++) {
      List<WaterFilling.Claim> claims = new ArrayList<>(children.size());
      for (Queue child : children) {
        claims.add(
            new WaterFilling.Claim(
                child.weight(),
                (double) child.guarantee().get(d),
                (double) caps[child.index()][d]));
      }
      double[] divided = WaterFilling.divide(into[parent.index()][d], claims);
      for (int i = 0; i < divided.length; i++) {
        Queue child = children.get(i);
        if (into[child.index()][d] != divided[i]) {
          into[child.index()][d] = divided[i];
          onChange.accept(child);
        }
      }
    }
  }
}
