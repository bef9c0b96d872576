package dev.allot.cli.jobs;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.ServingKeys;
import dev.allot.api.format.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a job's tasks ports, and a service its health check. */
final class ServingOptions {
  @Option(
      names = {"--port", "--ports"},
      split = ",",
      paramLabel = "NAME",
      hideParamSyntax = true,
      description = "Give each task a free port, such as http in ALLOT_PORT_HTTP.")
  private List<String> ports = new ArrayList<>();

  @Option(
      names = "--health-http",
      paramLabel = "PATH",
      description = "A service's task is healthy while this path answers with 2xx.")
  private @Nullable String http;

  @Option(
      names = "--health-port",
      paramLabel = "NAME",
      description = "The port for that (default: the first).")
  private @Nullable String port;

  @Option(
      names = "--health-tcp",
      paramLabel = "NAME",
      description = "Or while this port of its own accepts connections.")
  private @Nullable String tcp;

  @Option(
      names = "--health-command",
      paramLabel = "SCRIPT",
      description = "Or while sh runs this in the task with success.")
  private @Nullable String script;

  @Option(
      names = "--health-interval",
      paramLabel = "DURATION",
      description = "Between checks (default: 10s).")
  private @Nullable String interval;

  @Option(
      names = "--health-timeout",
      paramLabel = "DURATION",
      description = "For one check (default: 5s).")
  private @Nullable String timeout;

  @Option(
      names = "--health-failures",
      paramLabel = "N",
      description = "So many in a row have the task replaced (default: 3).")
  private @Nullable String failures;

  @Option(
      names = "--health-startup",
      paramLabel = "DURATION",
      description = "For how long a new task's failures do not count (default: 1m).")
  private @Nullable String startup;

  Mapping over(Mapping given) {
    Mapping job = ports.isEmpty() ? given : given.with("ports", Value.of("--port", ports));
    Mapping health = set(set(Mapping.empty(), "http", http), "tcp", tcp);
    if (script != null) {
      health = health.with("command", Value.of("--health-command", List.of("sh", "-c", script)));
    }
    boolean replacesProbe = !health.entries().isEmpty();
    health = set(health, "port", port);
    health = set(health, "interval", interval);
    health = set(health, "timeout", timeout);
    health = set(health, "failures", failures);
    health = set(health, "startup", startup);
    if (health.entries().isEmpty()) {
      return job;
    }
    for (Map.Entry<String, Value> inFile : JobOptions.section(job, "health").entries().entrySet()) {
      String key = inFile.getKey();
      boolean ofProbe = ServingKeys.PROBES.contains(key) || (key.equals("port") && http == null);
      if (health.get(key).isEmpty() && !(replacesProbe && ofProbe)) {
        health = health.with(key, inFile.getValue());
      }
    }
    return job.with("health", health);
  }

  private static Mapping set(Mapping health, String key, @Nullable String option) {
    return option == null ? health : health.with(key, Value.of("--health-" + key, option));
  }
}
