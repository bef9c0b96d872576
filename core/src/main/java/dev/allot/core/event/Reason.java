package dev.allot.core.event;

import dev.allot.core.job.Tier;

/** The ground on which a task is taken, in the order in which grounds are tried. */
public enum Reason {
  PRIORITY,
  TIER,
  GUARANTEE,
  FAIR_SHARE,
  /** A node took back what it had lent to a revocable task. */
  QOS;

  public boolean canTake(Tier victim) {
    return switch (victim) {
      case REVOCABLE -> this == QOS;
      case STANDARD -> this != QOS;
      case PRODUCTION -> this == PRIORITY;
    };
  }
}
