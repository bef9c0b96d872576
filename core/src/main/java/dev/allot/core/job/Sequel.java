package dev.allot.core.job;

/** What becomes of a task, or of its whole gang, when an attempt ends. */
public enum Sequel {
  /** Not known until the rest of the gang has ended. */
  AWAIT_GANG,
  /** Queued again in its old place, at no cost. */
  REQUEUE,
  /** Queued again after a back-off, at the cost of one retry. */
  RETRY,
  SUCCEEDED,
  FAILED,
  CANCELLED,
  /** Preempted for good, because the job is not to be queued again. */
  PREEMPTED,
  /** Its service no longer has such a task. */
  RETIRED
}
