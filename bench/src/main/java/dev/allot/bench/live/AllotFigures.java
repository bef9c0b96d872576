package dev.allot.bench.live;

import static dev.allot.bench.Checks.check;

import dev.allot.api.isolation.Isolation;
import dev.allot.api.wire.Json;
import dev.allot.bench.Run;
import dev.allot.bench.Timings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;

/** Measures {@code ./allot up}. */
final class AllotFigures {
  private static final Map<String, Object> SLOT = Map.of("cpu", 1, "memory", "32Mi");
  private static final Duration SETTLING = Duration.ofSeconds(6);

  private final Run run;

  AllotFigures(Run run) {
    this.run = run;
  }

  /** All but {@link Measure#TASKS} are with the default isolation. */
  Map<Measure, Double> measure() {
    Map<Measure, Double> figures = new HashMap<>();
    figures.put(
        Measure.COLD_START, Timings.median(run.size(1, 0), run.size(3, 1), this::coldStart));
    try (LiveAllot allot = up("auto")) {
      allot.awaitSuccess(allot.submit(trueTimes(1)));
      LockSupport.parkNanos(run.small() ? 0 : SETTLING.toNanos());
      figures.put(Measure.IDLE_MEMORY, allot.daemon().residentMebibytes());
      figures.put(
          Measure.STATUS,
          Timings.median(
              run.size(2, 0), run.size(9, 1), () -> allot.shell().millisOf("./allot status")));
      figures.put(
          Measure.START,
          Timings.median(run.size(100, 1), run.size(41, 3), () -> startDelay(allot)));
      figures.put(Measure.START_BY_PREEMPTION, startByPreemption(allot));
      figures.put(Measure.SUBMISSIONS, submissions(allot));
    }
    try (LiveAllot allot = up("none")) {
      figures.put(Measure.TASKS, tasksPerSecond(allot));
    }
    return figures;
  }

  /** Empty where the agent can make no cgroups. */
  OptionalDouble tasksPerSecondWithCgroups() {
    try (LiveAllot allot = up("auto")) {
      return allot.client().nodes().nodes().getFirst().isolation() == Isolation.WATCHED
          ? OptionalDouble.empty()
          : OptionalDouble.of(tasksPerSecond(allot));
    }
  }

  private LiveAllot up(String isolation) {
    return new LiveAllot(
        run.directory("up"), "up", "--isolation", isolation, "--resources", "cpu=" + Measure.SLOTS);
  }

  private double coldStart() {
    long start = System.nanoTime();
    try (LiveAllot allot = up("auto")) {
      allot.awaitSuccess(allot.submit(trueTimes(1)));
      return Timings.millisSince(start);
    }
  }

  private double tasksPerSecond(LiveAllot allot) {
    int tasks = run.size(2_000, 40);
    return 1000
        * tasks
        / Timings.medianMillis(
            run.size(2, 0),
            run.size(3, 1),
            () -> allot.awaitSuccess(allot.submit(trueTimes(tasks))));
  }

  private double startByPreemption(LiveAllot allot) {
    String filler =
        allot.submit(
            Map.of(
                "command",
                List.of("sleep", "600"),
                "count",
                Measure.SLOTS,
                "priority",
                -1,
                "resources",
                SLOT));
    int rounds = run.size(41, 3);
    int warmUps = run.size(20, 1);
    double millis =
        Timings.median(
            warmUps,
            rounds,
            () -> {
              // A victim that is not yet a process would be quicker to take.
              allot
                  .daemon()
                  .awaitUntil(
                      "the victims run",
                      () -> allot.daemon().descendantsNamed("sleep") == Measure.SLOTS);
              return startDelay(allot);
            });
    check(allot.cluster().preempted() == warmUps + rounds, "not every start was by preemption");
    allot.cancel(filler);
    return millis;
  }

  /** The task reads the clock itself. */
  private double startDelay(LiveAllot allot) {
    Path file = run.directory("start").resolve("clock");
    String job =
        Json.text(
            Map.of(
                "command", List.of("date", "+%s%N"), "resources", SLOT, "output", file.toString()));
    try {
      Instant submitted = Instant.now();
      try (Connection connection = new Connection(allot.endpoint())) {
        allot.awaitSuccess(connection.submit(job));
      }
      Instant started = Instant.ofEpochSecond(0, Long.parseLong(Files.readString(file).strip()));
      return (double) ChronoUnit.NANOS.between(submitted, started) / 1e6;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jobs fit no node, so nothing but their submission is measured. */
  private double submissions(LiveAllot allot) {
    String job = Json.text(Map.of("command", List.of("/bin/true"), "resources", Map.of("cpu", 64)));
    int calls = run.size(10_000, 100);
    int warmUps = run.size(4, 0);
    int rounds = run.size(3, 1);
    double rate =
        Timings.median(
            warmUps,
            rounds,
            () ->
                Clients.callsPerSecond(
                    allot.endpoint(),
                    calls,
                    (connection, _) -> connection.call("POST", "/api/v1/jobs", job)));
    check(allot.cluster().pendingJobs() == (warmUps + rounds) * calls, "submissions are missing");
    return rate;
  }

  private static Map<String, Object> trueTimes(int count) {
    return Map.of("command", List.of("/bin/true"), "count", count, "resources", SLOT);
  }
}
