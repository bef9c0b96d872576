package dev.allot.api.format;

import dev.allot.api.service.HealthCheck;
import dev.allot.api.service.Serving;
import dev.allot.core.Millis;
import dev.allot.core.job.JobKind;
import dev.allot.core.text.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A job's {@code ports} and {@code health}. */
public final class ServingKeys {
  /** The keys of {@code health} of which exactly one is given. */
  public static final List<String> PROBES = List.of("http", "tcp", "command");

  private static final Pattern PORT_NAME = Pattern.compile("[a-z][a-z0-9_-]{0,31}");
  private static final Pattern PATH = Pattern.compile("/[!-~&&[^#]]{0,2047}");
  private static final int MAX_FAILURES = 1000;

  private ServingKeys() {}

  public static boolean isPortName(String text) {
    return PORT_NAME.matcher(text).matches();
  }

  static Serving read(Mapping job) {
    List<String> ports = job.get("ports").map(ServingKeys::ports).orElse(List.of());
    Value health = job.get("health").orElse(null);
    if (health == null) {
      return new Serving(ports, null);
    } else if (job.get("kind")
        .filter(it -> it.choice(JobKind.class) == JobKind.SERVICE)
        .isEmpty()) {
      throw health.error("a health check is for services; add 'kind: service'");
    }
    return new Serving(ports, check(health.mapping(), ports));
  }

  static Tree write(Serving serving, Tree tree) {
    HealthCheck check = serving.health();
    return tree.putList("ports", serving.ports())
        .put("health", check == null ? null : toTree(check));
  }

  private static Map<String, Object> toTree(HealthCheck check) {
    Tree probe =
        switch (check.kind()) {
          case HTTP -> new Tree().put("http", check.path()).put("port", check.port());
          case TCP -> new Tree().put("tcp", check.port());
          case COMMAND -> new Tree().put("command", check.command());
        };
    return probe
        .putDuration("interval", check.intervalMillis())
        .putDuration("timeout", check.timeoutMillis())
        .put("failures", check.failures())
        .putDuration("startup", check.startupMillis())
        .toMap();
  }

  private static List<String> ports(Value value) {
    Map<String, String> byVariable = new LinkedHashMap<>();
    for (Value port : value.oneOrMore()) {
      String name = port.text().strip();
      if (!isPortName(name)) {
        throw port.error(
            "expected a name such as http, of up to 32 small letters, digits, '-' and '_', but"
                + " found "
                + port.describe()
                + "; the node chooses the number");
      } else if (byVariable.put(Serving.variableOf(name), name) != null) {
        throw port.error("two ports would be in " + Serving.variableOf(name));
      } else if (byVariable.size() > Serving.MAX_PORTS) {
        throw value.error("names more than the limit of " + Serving.MAX_PORTS + " ports");
      }
    }
    return List.copyOf(byVariable.values());
  }

  private static HealthCheck check(Mapping keys, List<String> ports) {
    keys.allowOnly(PROBES, "port", "interval", "timeout", "failures", "startup");
    List<String> given = PROBES.stream().filter(key -> keys.get(key).isPresent()).toList();
    if (given.size() != 1) {
      throw keys.locate(
          "", "a health check has exactly one of http, tcp and command, as in {http: /healthz}");
    }
    Value probe = keys.require(given.getFirst());
    HealthCheck.Kind kind = Value.of("health", given.getFirst()).choice(HealthCheck.Kind.class);
    if (kind != HealthCheck.Kind.HTTP && keys.get("port").isPresent()) {
      throw keys.require("port")
          .error("goes with http; a TCP check names its port, as in {tcp: db}");
    } else if (kind != HealthCheck.Kind.COMMAND && ports.isEmpty()) {
      throw probe.error("needs a port of the task's own; add 'ports: [http]'");
    }
    return new HealthCheck(
        kind,
        switch (kind) {
          case HTTP -> keys.get("port").map(port -> oneOf(ports, port)).orElse(ports.getFirst());
          case TCP -> oneOf(ports, probe);
          case COMMAND -> "";
        },
        kind == HealthCheck.Kind.HTTP ? path(probe) : "",
        kind == HealthCheck.Kind.COMMAND ? command(probe) : List.of(),
        keys.get("interval").map(ServingKeys::span).orElse(10 * Millis.SECOND),
        keys.get("timeout").map(ServingKeys::span).orElse(5 * Millis.SECOND),
        keys.get("failures").map(most -> most.integer(1, MAX_FAILURES)).orElse(3),
        keys.get("startup").map(Value::duration).orElse(Millis.MINUTE));
  }

  private static String oneOf(List<String> ports, Value port) {
    String name = port.text().strip();
    if (!ports.contains(name)) {
      throw port.error(
          port.describe() + " is not among the job's ports; " + Suggestions.hint(name, ports));
    }
    return name;
  }

  private static String path(Value value) {
    String path = value.text().strip();
    if (!PATH.matcher(path).matches()) {
      throw value.error(
          "expected a percent-encoded path such as /healthz but found "
              + value.describe()
              + "; a check goes only to the task's own port");
    }
    try {
      var _ = new URI("http://localhost" + path);
      return path;
    } catch (URISyntaxException e) {
      throw value.error("is not a URL's path: " + e.getReason());
    }
  }

  private static List<String> command(Value value) {
    List<String> command = JobFile.command(value);
    if (command.isEmpty() || command.getFirst().isEmpty()) {
      throw value.error("must name a program");
    }
    return command;
  }

  private static long span(Value value) {
    long millis = value.duration();
    if (millis < Millis.SECOND) {
      throw value.error("must be at least 1s");
    }
    return millis;
  }
}
