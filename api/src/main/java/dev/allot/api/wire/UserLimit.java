package dev.allot.api.wire;

/** What one user may ask of the server. */
public enum UserLimit {
  /** Requests a second. */
  RATE,
  /** Streams and calls to terminals that are open at once. */
  STREAMS,
  /** Unfinished jobs. */
  JOBS,
  /** Unfinished tasks. */
  TASKS
}
