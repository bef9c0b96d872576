package dev.allot.core.quota;

/** The order of waiting jobs of equal rank in a leaf queue. */
public enum Policy {
  /** By submission. */
  FIFO,
  /** The user with the lowest dominant share first. */
  FAIR,
  /** By time limit, with ageing. */
  SHORT_FIRST
}
