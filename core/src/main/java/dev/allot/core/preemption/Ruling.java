package dev.allot.core.preemption;

import dev.allot.core.event.Reason;

/** Whether one claimant may take one running task: on what ground, or what shields it. */
public sealed interface Ruling {
  /** It may be taken. */
  record Take(Reason reason) implements Ruling {}

  /** It may not. */
  enum Shield implements Ruling {
    /** In the claimant's own queue, at its rank or above. */
    NOT_OUTRANKED,
    /** The claimant has no ground that reaches it. */
    NO_GROUND,
    PRODUCTION,
    NOT_PREEMPTIBLE,
    COVERED,
    /** The claim is for fair share, and its queue has none to spare. */
    WITHIN_FAIR_SHARE,
    /** It has not yet run for its queue's {@code min_runtime}. */
    TOO_YOUNG,
    /** It could not be told to stop. */
    UNREACHABLE
  }
}
