package dev.allot.core.share;

import java.util.Arrays;
import java.util.List;

/**
 * Divides an amount so that each claim gets {@code weight × R} within its bounds, for the largest
 * R.
 */
final class WaterFilling {
  /** The floor wins over the total, but not over the cap. */
  record Claim(double weight, double floor, double cap) {
    double at(double level) {
      return Math.min(cap, weight == 0 ? floor : Math.max(floor, weight * level));
    }
  }

  private static final double ROUNDING = 1e-12;

  private WaterFilling() {}

  static double[] divide(double total, List<Claim> claims) {
    double level =
        sumAt(Double.POSITIVE_INFINITY, claims) <= total
            ? Double.POSITIVE_INFINITY
            : levelFor(total, claims);
    double[] shares = new double[claims.size()];
    Arrays.setAll(shares, i -> snapToWhole(claims.get(i).at(level)));
    return shares;
  }

  /** The sum is linear between the levels at which a claim leaves its floor or meets its cap. */
  private static double levelFor(double total, List<Claim> claims) {
    double[] bends = new double[2 * claims.size() + 1];
    int count = 1;
    for (Claim claim : claims) {
      if (claim.weight() > 0 && claim.floor() < claim.cap()) {
        bends[count++] = claim.floor() / claim.weight();
        bends[count++] = claim.cap() / claim.weight();
      }
    }
    Arrays.sort(bends, 0, count);
    int below = 0;
    int above = count - 1;
    while (above - below > 1) {
      int middle = (below + above) >>> 1;
      if (sumAt(bends[middle], claims) <= total) {
        below = middle;
      } else {
        above = middle;
      }
    }
    double low = sumAt(bends[below], claims);
    double high = sumAt(bends[above], claims);
    return low >= total || high <= low
        ? bends[below]
        : bends[below] + (bends[above] - bends[below]) * (total - low) / (high - low);
  }

  private static double sumAt(double level, List<Claim> claims) {
    double sum = 0;
    for (Claim claim : claims) {
      sum += claim.at(level);
    }
    return sum;
  }

  /** Shares are compared with exact use, so 3999.9999999 must be 4000. */
  private static double snapToWhole(double share) {
    return Math.abs(share - Math.rint(share)) <= ROUNDING * share ? Math.rint(share) : share;
  }
}
