package dev.allot.agent.supervisor;

import dev.allot.core.job.AttemptId;

/** The variable by which a task's processes are known after they have left its session. */
public final class Marker {
  public static final String NAME = "ALLOT_ATTEMPT_KEY";

  /** Names the terminal in the processes that {@code exec} starts. */
  public static final String TERMINAL = "ALLOT_TERMINAL";

  /** The marker of the supervisor's own errands. */
  static final String NO_TASK = "none";

  private static final String START = "\0" + NAME + "=";

  private Marker() {}

  static String of(Membership node, AttemptId attempt) {
    return DataDirectory.name(attempt) + "@" + node.identity();
  }

  /** The marker in a process's environment, or empty. */
  static String in(String environment) {
    int start = environment.indexOf(START);
    int end = environment.indexOf('\0', start + 1);
    return start < 0 || end < 0 ? "" : environment.substring(start + START.length(), end);
  }
}
