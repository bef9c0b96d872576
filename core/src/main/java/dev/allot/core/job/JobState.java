package dev.allot.core.job;

/** A job is running while any of its tasks is, and pending while the rest only wait. */
public enum JobState {
  PENDING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED
}
