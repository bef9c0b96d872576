package dev.allot.api.terminal;

/**
 * The terminal that an interactive job's task runs on.
 *
 * @param patienceMillis how long it may go without a call before the task is stopped
 */
public record Interactive(Pty pty, long patienceMillis) {
  /** The terminal's name. Those of {@code exec} are chosen by their clients. */
  public static final String TERMINAL = "main";

  /** Long enough for a server's restart or a change of network. */
  public static final long PATIENCE_MILLIS = 120_000;

  public static final long MAX_PATIENCE_MILLIS = 3_600_000;
}
