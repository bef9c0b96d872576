package dev.allot.agent;

import dev.allot.core.Millis;
import org.jspecify.annotations.Nullable;

/**
 * How a node's health is checked.
 *
 * @param command for {@code /bin/sh}, which fails on an unfit node; null checks only the GPUs
 */
public record HealthChecks(@Nullable String command, long intervalMillis, long timeoutMillis) {
  public static final HealthChecks DEFAULT =
      new HealthChecks(null, Millis.MINUTE, 30 * Millis.SECOND);
}
