package dev.allot.core.quota;

import java.math.BigDecimal;

/** One resource's part of a guarantee or limit. */
public sealed interface Quantity {
  /** The amount in base units, in a cluster that has {@code clusterAmount} of the resource. */
  long resolve(long clusterAmount);

  /** An amount in base units. */
  record Absolute(long amount) implements Quantity {
    @Override
    public long resolve(long clusterAmount) {
      return amount;
    }
  }

  /** A part of the cluster, from 0 to 100, which follows the cluster's size. */
  record Percent(BigDecimal percent) implements Quantity {
    @Override
    public long resolve(long clusterAmount) {
      return percent.multiply(BigDecimal.valueOf(clusterAmount)).movePointLeft(2).longValue();
    }
  }
}
