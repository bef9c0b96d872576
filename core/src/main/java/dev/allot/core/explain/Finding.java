package dev.allot.core.explain;

/**
 * One fact behind a wait. Every kind is a record of plain values (strings, numbers, enums, {@link
 * Resources}), so a driver can show the numbers beside the sentence.
 */
public interface Finding {
  /** The fact as one sentence for people. */
  String describe();
}
