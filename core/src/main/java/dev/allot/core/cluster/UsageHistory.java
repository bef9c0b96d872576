package dev.allot.core.cluster;

import dev.allot.core.Millis;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** A queue's use averaged over the past, with weights that halve every half-life. */
public final class UsageHistory {
  private final Account account;
  private long halfLife = Millis.NEVER;
  private double[] average = {};
  private long averagedAt;

  UsageHistory(Account account) {
    this.account = account;
  }

  public boolean isKept() {
    return halfLife != Millis.NEVER;
  }

  public double dominantShare(Amounts capacity, long now) {
    double kept = partKept(now);
    double share = 0;
    for (int d = 0; d < capacity.size(); d++) {
      share =
          capacity.get(d) == 0
              ? share
              : Math.max(share, averageOf(d, kept) / (double) capacity.get(d));
    }
    return share;
  }

  /** Must come before each change to what the queue has launched. */
  void advance(long now, int dimensions) {
    if (isKept() && now > averagedAt) {
      double kept = partKept(now);
      double[] advanced = new double[dimensions];
      Arrays.setAll(advanced, d -> averageOf(d, kept));
      average = advanced;
    }
    averagedAt = isKept() ? now : 0;
  }

  void setHalfLife(long halfLife, long now, int dimensions) {
    advance(now, dimensions);
    this.halfLife = halfLife;
    average = isKept() ? average : new double[0];
    averagedAt = isKept() ? now : 0;
  }

  Snapshot.PastUse save(Dimensions dimensions) {
    Map<String, Double> byName = new TreeMap<>();
    for (int d = 0; d < average.length; d++) {
      if (average[d] > 0) {
        byName.put(dimensions.name(d), average[d]);
      }
    }
    return new Snapshot.PastUse(averagedAt, byName);
  }

  void restore(Snapshot.PastUse saved, Dimensions dimensions) {
    int size = saved.average().keySet().stream().mapToInt(dimensions::of).max().orElse(-1) + 1;
    average = new double[size];
    saved.average().forEach((name, amount) -> average[dimensions.of(name)] = amount);
    averagedAt = saved.at();
  }

  private double partKept(long now) {
    return StrictMath.pow(0.5, (double) (now - averagedAt) / Math.max(1, halfLife));
  }

  private double averageOf(int dimension, double kept) {
    double past = dimension < average.length ? average[dimension] : 0;
    return past * kept + account.launched(dimension) * (1 - kept);
  }
}
