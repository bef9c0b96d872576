package dev.allot.core.job;

/** Whether a job's tasks are meant to end. */
public enum JobKind {
  BATCH,
  /** A task that ends is started again, until the job is cancelled. */
  SERVICE
}
