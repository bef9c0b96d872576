package dev.allot.core.event;

/** The ground on which a task is taken, in the order in which grounds are tried. */
public enum Reason {
  PRIORITY,
  TIER,
  GUARANTEE,
  FAIR_SHARE,
  /** A node took back what it had lent to a revocable task. */
  QOS
}
