package dev.allot.core.cluster;

/** Where an unfinished task is, for accounting. */
public enum Stage {
  /** Not in line: on hold, after another job, or beyond the job's {@code max_running}. */
  DEFERRED,
  WAITING,
  HELD,
  /** Placed in the present pass, which may still take it back. */
  PENCILLED,
  RUNNING,
  STOPPING,
  /** Stopping for so long that nothing may count on its room. */
  STUCK,
  /** Ended, while other members of its gang have not. */
  AWAITING_GANG
}
