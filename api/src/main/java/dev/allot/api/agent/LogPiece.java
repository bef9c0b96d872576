package dev.allot.api.agent;

/** A run of bytes in an attempt's log. It may end in the middle of a line or a character. */
@SuppressWarnings("ArrayRecordComponent") // Handed on once, never compared.
public record LogPiece(Source source, byte[] bytes) {
  /** Who wrote a piece. */
  public enum Source {
    STDOUT,
    STDERR,
    /** Whole lines from Allot, such as the mark of a gap. They belong on standard error. */
    ALLOT
  }
}
