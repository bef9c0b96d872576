package dev.allot.api.service;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The ports that each attempt is given, and its health check.
 *
 * @param ports their names
 * @param health null if an attempt is healthy once it is launched
 */
public record Serving(List<String> ports, @Nullable HealthCheck health) {
  public static final Serving NONE = new Serving(List.of(), null);
  public static final int MAX_PORTS = 32;
  public static final String VARIABLE_PREFIX = "ALLOT_PORT_";

  public Serving {
    ports = List.copyOf(ports);
    if (health != null
        && health.kind() != HealthCheck.Kind.COMMAND
        && !ports.contains(health.port())) {
      throw new IllegalArgumentException("a health check may use only a port of the task's own");
    }
  }

  /** The variable in which a task finds the number of a port. */
  public static String variableOf(String port) {
    return VARIABLE_PREFIX + port.toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
