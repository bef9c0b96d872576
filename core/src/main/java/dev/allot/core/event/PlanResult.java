package dev.allot.core.event;

/** How a plan ended. Every result but {@link #STARTED} makes its preemptions fruitless. */
public enum PlanResult {
  STARTED,
  /** Or put on hold, or scaled away. */
  CLAIMANT_CANCELLED,
  STARTED_ELSEWHERE,
  NODE_LOST,
  /** A task whose room it waited for outlived its kill by two minutes. */
  VICTIM_STUCK,
  /**
   * A limit was lowered or a node changed or was cordoned, so the held room can no longer be used.
   */
  NO_LONGER_FITS
}
