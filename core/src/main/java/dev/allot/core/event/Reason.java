package dev.allot.core.event;

import dev.allot.core.job.Tier;

/** The ground on which a task is taken, in the order in which grounds are tried. */
public enum Reason {
  PRIORITY,
  TIER,
  GUARANTEE,
  FAIR_SHARE,
  /** A node took back what it had lent to a revocable task. */
  QOS,
  /** Its node is being drained. */
  DRAIN,
  /** An operator named its job. */
  OPERATOR;

  public boolean canTake(Tier victim) {
    return switch (this) {
      case PRIORITY -> victim != Tier.REVOCABLE;
      case TIER, GUARANTEE, FAIR_SHARE -> victim == Tier.STANDARD;
      case QOS -> victim == Tier.REVOCABLE;
      case DRAIN, OPERATOR -> true;
    };
  }
}
