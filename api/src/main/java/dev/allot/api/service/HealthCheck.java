package dev.allot.api.service;

import java.util.List;

/**
 * How a node tells whether a service's attempt works.
 *
 * @param port the name of one of the task's ports; empty for a command
 * @param path what HTTP asks for; otherwise empty
 * @param command empty unless that is the kind
 * @param intervalMillis from the end of one check to the start of the next
 * @param failures how many in a row end the attempt
 * @param startupMillis for how long failures do not count, unless a check has passed
 */
public record HealthCheck(
    Kind kind,
    String port,
    String path,
    List<String> command,
    long intervalMillis,
    long timeoutMillis,
    int failures,
    long startupMillis) {
  /** What is tried. */
  public enum Kind {
    HTTP,
    TCP,
    COMMAND
  }

  public HealthCheck {
    command = List.copyOf(command);
  }
}
