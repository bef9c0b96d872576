package dev.allot.cli.nodes;

import dev.allot.agent.HealthChecks;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The agent's options on its node's health. */
public final class HealthOptions {
  @Option(
      names = "--health-command",
      paramLabel = "SCRIPT",
      description =
          "Run by /bin/sh. If it fails, the node is cordoned with its last line of output.")
  private @Nullable String command;

  @Option(
      names = "--health-interval",
      paramLabel = "TIME",
      description = "The pause between checks of that command and of the GPUs (default: 1m).")
  private @Nullable String interval;

  @Option(
      names = "--health-timeout",
      paramLabel = "TIME",
      description = "A health command that takes longer has failed (default: 30s).")
  private @Nullable String timeout;

  public HealthChecks checks() {
    if (command != null && command.isBlank()) {
      throw Value.of("--health-command", command).error("is empty");
    }
    return new HealthChecks(
        command,
        millis("--health-interval", interval, HealthChecks.DEFAULT.intervalMillis()),
        millis("--health-timeout", timeout, HealthChecks.DEFAULT.timeoutMillis()));
  }

  private static long millis(String option, @Nullable String text, long otherwise) {
    if (text == null) {
      return otherwise;
    }
    Value value = Value.of(option, text);
    long millis = value.duration();
    if (millis < Millis.SECOND) {
      throw value.error("must be at least 1s");
    }
    return millis;
  }
}
