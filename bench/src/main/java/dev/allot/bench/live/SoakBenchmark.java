package dev.allot.bench.live;

import static dev.allot.bench.Checks.check;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import dev.allot.bench.process.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;

/** A real {@code ./allot up} under a modest, steady load. Does anything grow without end? */
public final class SoakBenchmark {
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final int SAMPLES = 30;
  private static final int BATCH_TASKS = 8;
  private static final int LINES = 200;
  private static final double LEVEL = 1.1;
  private static final Map<String, Object> SLOT = Map.of("cpu", 1, "memory", "32Mi");

  private record Sample(double memory, double descriptors, double store, double agent) {}

  private final Run run;
  private final Path home;
  private final LiveAllot allot;

  private SoakBenchmark(Run run, Path home, LiveAllot allot) {
    this.run = run;
    this.home = home;
    this.allot = allot;
  }

  public static void run(Run run) {
    Duration length =
        run.small() ? Collections.min(List.of(run.soak(), Duration.ofSeconds(12))) : run.soak();
    String retention = Math.max(60, length.toSeconds() / 10) + "s";
    Path home = run.directory("soak");
    try (LiveAllot allot =
        new LiveAllot(
            home, "up", "--resources", "cpu=" + Measure.SLOTS, "--retention", retention)) {
      new SoakBenchmark(run, home, allot).soak(length);
    }
  }

  private void soak(Duration length) {
    // They fill the node, so every round preempts some.
    String filler =
        allot.submit(
            Map.of(
                "command",
                List.of("sh", "-c", "echo started; exec sleep 86400"),
                "count",
                Measure.SLOTS,
                "priority",
                -1,
                "resources",
                SLOT));
    long rounds = Math.max(3, length.dividedBy(ROUND));
    List<Sample> samples = new ArrayList<>();
    run.note("  minute   memory MiB   descriptors   store MiB   agent's files MiB");
    long start = System.nanoTime();
    for (long round = 1; round <= rounds; round++) {
      round(filler);
      LockSupport.parkNanos(start + round * ROUND.toNanos() - System.nanoTime());
      if (round % Math.max(1, rounds / SAMPLES) == 0) {
        Sample sample = sample();
        samples.add(sample);
        run.note(
            "%8.1f %12.1f %13.0f %11.2f %19.2f"
                .formatted(
                    Timings.millisSince(start) / 60_000,
                    sample.memory(),
                    sample.descriptors(),
                    sample.store(),
                    sample.agent()));
      }
    }
    long preempted = allot.cluster().preempted();
    check(preempted >= rounds, "there were only " + preempted + " preemptions");
    int kept = allot.client().jobs(Query.NONE.with("limit", Client.MAX_PAGE)).jobs().size();
    allot.cancel(filler);
    run.note(
        "%,d jobs and %,d preemptions; %s."
            .formatted(
                2 * rounds,
                preempted,
                kept < Math.min(Client.MAX_PAGE, 2 * rounds)
                    ? "retention has left " + kept + " jobs"
                    : "retention has NOT been seen to act"));
    run.note("The last third of the soak, beside the middle third:");
    levels("memory", "MiB", samples, Sample::memory);
    levels("file descriptors", "", samples, Sample::descriptors);
    levels("the store", "MiB", samples, Sample::store);
  }

  /** A batch, a job whose output is followed, and what someone who watches them would ask. */
  private void round(String filler) {
    allot.awaitRunning(filler, Measure.SLOTS);
    String batch =
        allot.submit(
            Map.of("command", List.of("seq", "" + LINES), "count", BATCH_TASKS, "resources", SLOT));
    String followed =
        allot.submit(
            Map.of(
                "command",
                List.of("sh", "-c", "echo one; sleep 0.1; echo two"),
                "resources",
                SLOT));
    AtomicInteger pieces = new AtomicInteger();
    allot
        .client()
        .followOutput(
            followed,
            Query.NONE.with("follow", true),
            output -> pieces.addAndGet(output.pieces().size()));
    check(pieces.get() > 0, "a followed job had no output");
    allot.awaitSuccess(followed);
    allot.awaitSuccess(batch);
    try (Connection connection = new Connection(allot.endpoint())) {
      check(
          connection.get("/api/v1/jobs/" + batch + "/logs").lines().count() == LINES,
          "a log is not whole");
      List.of("/metrics", "/api/v1/jobs", "/api/v1/jobs/" + filler + "/why")
          .forEach(connection::get);
    }
  }

  private Sample sample() {
    return new Sample(
        allot.daemon().residentMebibytes(),
        allot.daemon().descriptors(),
        mebibytes("--exclude=agent data"),
        mebibytes("data/agent"));
  }

  /** Files come and go under du, which then fails but still prints its sum. */
  private double mebibytes(String arguments) {
    Shell shell = new Shell(List.of("env", "--chdir", home.toString()), Map.of());
    return Double.parseDouble(shell.run("du -sk " + arguments + " 2>/dev/null | cut -f1")) / 1024;
  }

  private void levels(
      String what, String unit, List<Sample> samples, ToDoubleFunction<Sample> figure) {
    int third = samples.size() / 3;
    ToDoubleFunction<Integer> medianFrom =
        from -> Timings.quantile(samples.stream().skip(from).limit(third).mapToDouble(figure), 0.5);
    run.report(
        Row.of(
                "  " + what + " levelling off",
                unit,
                medianFrom.applyAsDouble(samples.size() - third))
            .beside("before", medianFrom.applyAsDouble(samples.size() - 2 * third))
            .wanting(Target.atMostTimes(LEVEL)));
  }
}
