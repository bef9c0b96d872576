package dev.allot.api.terminal;

import org.jspecify.annotations.Nullable;

/** A node's answer to a {@link TerminalCall}: a state, or else why the call was refused. */
public record TerminalAnswer(@Nullable TerminalState state, @Nullable Refusal refusal) {
  /** Why a call had no effect. */
  public enum Refusal {
    /** The attempt is on its way, so the call is worth repeating. */
    NOT_YET,
    NOT_RUNNING,
    UNKNOWN,
    TOO_MANY
  }

  /** The most terminals that one attempt can have at once. */
  public static final int MOST_TERMINALS = 32;

  public static TerminalAnswer of(TerminalState state) {
    return new TerminalAnswer(state, null);
  }

  public static TerminalAnswer of(Refusal refusal) {
    return new TerminalAnswer(null, refusal);
  }
}
