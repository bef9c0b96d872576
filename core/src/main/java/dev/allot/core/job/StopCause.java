package dev.allot.core.job;

/** Why an attempt was told to stop. */
public enum StopCause {
  PREEMPTION,
  CANCELLATION,
  TIME_LIMIT,
  /** Another member of its gang failed or was lost. */
  GANG_BROKEN,
  /** Its service has fewer tasks now. */
  SCALED_DOWN
}
