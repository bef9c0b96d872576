package dev.allot.core;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** A command that the scheduler turned down. Nothing was changed. */
public final class Refusal extends RuntimeException {
  /** What would have to be different for the command to be accepted. */
  public enum Kind {
    /** The input is wrong in itself, or names something that does not exist. */
    INVALID,
    /** The input conflicts with quota or with unfinished work. */
    CONFLICT,
    /** The input is accepted only when forced. */
    NEEDS_FORCE
  }

  private final Kind kind;
  private final List<String> field;

  /** {@code field} is the path of keys to the offending value, as in the user's file. */
  public Refusal(Kind kind, List<String> field, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.field = List.copyOf(field);
  }

  public Kind kind() {
    return kind;
  }

  public List<String> field() {
    return field;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
