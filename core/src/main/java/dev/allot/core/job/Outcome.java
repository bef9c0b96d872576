package dev.allot.core.job;

/** The five ways in which an attempt gives its room back. */
public enum Outcome {
  FINISHED,
  FAILED,
  PREEMPTED,
  CANCELLED,
  LOST
}
