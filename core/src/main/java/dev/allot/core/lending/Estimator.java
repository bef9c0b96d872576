package dev.allot.core.lending;

import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.Map;

/**
 * What one node can lend to revocable tasks: its size, less the other tiers' use, less a margin.
 * Use that rises counts at once; use that falls is trusted over a few seconds.
 */
public final class Estimator {
  /**
   * The part of the node that is never lent. Memory has more, since it cannot be taken back without
   * loss.
   */
  private static final Map<String, Double> MARGINS =
      Map.of(Resources.CPU, 0.05, Resources.MEMORY, 0.10);

  private static final double HALF_LIFE_MILLIS = 1500;

  private final Resources size;
  private final Map<String, Double> smoothed = new HashMap<>();
  private long measuredAt;

  public Estimator(Resources size) {
    this.size = size;
  }

  /** For a use that has been steady. The total includes what revocable tasks have already. */
  public static Resources lendable(Resources size, Resources usedByOtherTiers) {
    Map<String, Long> lendable = new HashMap<>();
    MARGINS.forEach(
        (name, margin) ->
            lendable.put(
                name,
                Math.max(
                    0, Math.round(size.get(name) * (1 - margin)) - usedByOtherTiers.get(name))));
    return new Resources(lendable);
  }

  /** Takes in a measurement, and returns the total that revocable tasks may have now. */
  public Resources update(long now, Resources usedByOtherTiers) {
    double kept = StrictMath.pow(0.5, Math.max(0, now - measuredAt) / HALF_LIFE_MILLIS);
    measuredAt = now;
    Map<String, Long> cautious = new HashMap<>();
    for (String name : MARGINS.keySet()) {
      long present = usedByOtherTiers.get(name);
      double average =
          smoothed.merge(
              name, (double) present, (past, latest) -> past * kept + latest * (1 - kept));
      cautious.put(name, Math.max(present, Math.round(average)));
    }
    return lendable(size, new Resources(cautious));
  }
}
