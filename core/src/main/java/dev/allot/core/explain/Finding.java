package dev.allot.core.explain;

import java.util.Optional;

/**
 * One fact behind a wait. Every kind is a record of plain values, so a driver can show the numbers
 * beside the sentence.
 */
public sealed interface Finding permits Blocker, Pause, ClaimFinding {
  /** The fact as one sentence for people. */
  String describe();

  /** What would change it, if anything that people can do would. */
  default Optional<String> remedy() {
    return Optional.empty();
  }
}
