package dev.allot.api.terminal;

/**
 * How a pseudo-terminal starts.
 *
 * @param plain whether it neither echoes input nor adds carriage returns, for a user with no screen
 */
public record Pty(int rows, int columns, boolean plain) {
  public static final int MAX_SIDE = 65_535;
  public static final Pty DEFAULT = new Pty(24, 80, false);

  public Pty {
    checkSize(rows, columns);
  }

  /** Whether the text can be a value of TERM. */
  public static boolean isType(String text) {
    return text.matches("[\\w.+-]{1,64}");
  }

  static void checkSize(int rows, int columns) {
    if (Math.min(rows, columns) < 1 || Math.max(rows, columns) > MAX_SIDE) {
      throw new IllegalArgumentException("rows and columns must be from 1 to " + MAX_SIDE);
    }
  }
}
