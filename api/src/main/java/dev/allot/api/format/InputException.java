package dev.allot.api.format;

import static java.util.Objects.requireNonNull;

/** Something wrong in what a user wrote, with the field and line where it is. */
public final class InputException extends RuntimeException {
  private final String field;
  private final int line;
  private final String problem;

  public InputException(String field, int line, String problem) {
    super(
        (line > 0 ? "line " + line + ": " : "") + (field.isEmpty() ? "" : field + ": ") + problem,
        null,
        false,
        false);
    this.field = field;
    this.line = line;
    this.problem = problem;
  }

  /** Such as {@code resources.cpu} or {@code command[2]}; empty for the document as a whole. */
  public String field() {
    return field;
  }

  /** From 1, or 0 if the input has no lines. */
  public int line() {
    return line;
  }

  /** The message without its line and field. */
  public String problem() {
    return problem;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
