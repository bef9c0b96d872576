package dev.allot.core.cluster;

import dev.allot.core.job.Tier;

/** The two kinds of room. Each node offers both, and a job's tier says which it runs in. */
public enum Pool {
  /** A node's declared size, shared out under quota. */
  DECLARED,
  /** What a node's agent measures as unused, for revocable tasks. It counts against no quota. */
  LENT;

  static Pool of(Tier tier) {
    return tier == Tier.REVOCABLE ? LENT : DECLARED;
  }
}
