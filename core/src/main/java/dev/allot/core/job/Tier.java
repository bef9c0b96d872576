package dev.allot.core.job;

/** A class of service. Later constants outrank earlier ones, whatever the priorities. */
public enum Tier {
  /** Runs only on what nodes can lend, and counts against no quota. */
  REVOCABLE,
  STANDARD,
  PRODUCTION
}
