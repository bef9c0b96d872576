package dev.allot.core.job;

/** What becomes of a batch task whose node has been silent for too long. */
public enum OnLostNode {
  /** It is replaced only once it is known to have stopped. */
  WAIT,
  /** It is replaced at once, and so may run twice for a while. */
  REPLACE
}
