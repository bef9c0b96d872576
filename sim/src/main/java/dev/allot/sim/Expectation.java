package dev.allot.sim;

import dev.allot.api.format.Durations;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import dev.allot.core.Millis;
import dev.allot.core.event.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One entry of a scenario's {@code expect}.
 *
 * @param at {@link Millis#NEVER} for the end
 */
public record Expectation(long at, List<Check> checks) {
  /** One key of the entry. */
  public record Check(String key, int line, Function<Simulation, List<String>> differences) {}

  /** A check that did not hold. */
  public record Failure(Duration at, int line, String check, String message) {}

  private static final List<String> KEYS =
      List.of(
          "running",
          "preempted",
          "preempted_at_most",
          "started",
          "reasons",
          "rejected",
          "vars",
          "snapshot",
          "jmx");

  static Expectation read(Mapping entry, Set<String> jobs) {
    entry.allowOnly(KEYS, "at");
    List<Check> checks = new ArrayList<>();
    entry
        .entries()
        .forEach(
            (key, value) -> {
              if (!key.equals("at")) {
                checks.add(new Check(key, value.line(), check(key, value, jobs)));
              }
            });
    return new Expectation(entry.get("at").map(Value::duration).orElse(Millis.NEVER), checks);
  }

  List<Failure> failures(Simulation simulation) {
    List<Failure> failures = new ArrayList<>();
    for (Check check : checks) {
      check
          .differences()
          .apply(simulation)
          .forEach(
              message ->
                  failures.add(
                      new Failure(
                          Duration.ofMillis(simulation.now()),
                          check.line(),
                          check.key(),
                          message)));
    }
    return failures;
  }

  private static Function<Simulation, List<String>> check(
      String key, Value value, Set<String> jobs) {
    return switch (key) {
      case "running" -> equal(counts(value, jobs), simulation -> simulation.history().running());
      case "preempted" ->
          equal(counts(value, jobs), simulation -> simulation.history().preempted());
      case "preempted_at_most" -> atMost(value.integer(0, Integer.MAX_VALUE));
      case "started" -> started(value, jobs);
      case "reasons" ->
          equal(
              setOf(value, reason -> Json.name(reason.choice(Reason.class))),
              simulation -> simulation.history().reasons());
      case "rejected" ->
          equal(
              setOf(value, job -> ScenarioFile.known(job.text(), job, "job", jobs)),
              simulation -> new TreeSet<>(simulation.history().rejected().keySet()));
      case "vars" -> MetricChecks.vars(value);
      case "snapshot" -> MetricChecks.snapshot(value);
      case "jmx" -> MetricChecks.jmx(value);
      default -> throw new IllegalArgumentException(key);
    };
  }

  private static Function<Simulation, List<String>> equal(
      Object expected, Function<Simulation, Object> actual) {
    return actual.andThen(
        found ->
            expected.equals(found)
                ? List.of()
                : List.of("expected " + expected + " but found " + found));
  }

  private static Function<Simulation, List<String>> atMost(int most) {
    return simulation -> {
      int total =
          simulation.history().preempted().values().stream().mapToInt(Integer::intValue).sum();
      return total <= most
          ? List.of()
          : List.of("expected at most " + most + " but found " + total);
    };
  }

  private static Function<Simulation, List<String>> started(Value value, Set<String> jobs) {
    Map<String, Long> expected = new TreeMap<>();
    value
        .mapping()
        .entries()
        .forEach(
            (job, time) ->
                expected.put(
                    ScenarioFile.known(job, time, "job", jobs),
                    time.isNull() ? Millis.NEVER : time.durationOrNever()));
    return simulation -> {
      List<String> differences = new ArrayList<>();
      expected.forEach(
          (job, time) -> {
            Duration start = simulation.history().started().get(job);
            long found = start == null ? Millis.NEVER : start.toMillis();
            if (found != time) {
              differences.add(
                  "expected "
                      + job
                      + " at "
                      + Durations.exact(time)
                      + " but found "
                      + Durations.exact(found));
            }
          });
      return differences;
    };
  }

  private static Map<String, Integer> counts(Value value, Set<String> jobs) {
    Map<String, Integer> counts = new TreeMap<>();
    value
        .mapping()
        .entries()
        .forEach(
            (job, count) ->
                counts.put(
                    ScenarioFile.known(job, count, "job", jobs),
                    count.integer(0, Integer.MAX_VALUE)));
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  private static Set<String> setOf(Value value, Function<Value, String> element) {
    return value.list().stream().map(element).collect(Collectors.toCollection(TreeSet::new));
  }
}
