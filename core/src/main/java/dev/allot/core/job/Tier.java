package dev.allot.core.job;

/** A class of service. Later constants outrank earlier ones, whatever the priorities. */
public enum Tier {
  STANDARD,
  PRODUCTION
}
