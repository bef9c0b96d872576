package dev.allot.bench.large;

import static dev.allot.bench.Checks.await;
import static dev.allot.bench.Checks.check;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.QueueStatus;
import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import dev.allot.bench.live.Clients;
import dev.allot.bench.live.Connection;
import dev.allot.bench.live.LiveAllot;
import dev.allot.bench.process.Shell;
import dev.allot.bench.scheduling.Size;
import dev.allot.bench.scheduling.Workload;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** The real server at the size that it is designed for, with simulated agents. */
public final class LargeBenchmark {
  private static final int SPARE_DESCRIPTORS = 500;

  private final Run run;
  private final Workload workload;
  private final Fleet fleet;
  private final Path home;
  private LiveAllot server;

  private LargeBenchmark(Run run, Workload workload, Fleet fleet) {
    this.run = run;
    this.workload = workload;
    this.fleet = fleet;
    home = run.directory("server");
    server = new LiveAllot(home, "server");
  }

  public static void run(Run run) {
    int nodes = run.size(10_000, 300);
    long limit =
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getMaxFileDescriptorCount();
    if (limit < nodes + SPARE_DESCRIPTORS) {
      run.skip("%,d agents need 'ulimit -n %d'".formatted(nodes, nodes + SPARE_DESCRIPTORS));
      return;
    }
    try (Fleet fleet = new Fleet(nodes, run.seed())) {
      LargeBenchmark benchmark =
          new LargeBenchmark(
              run, Workload.of(Workload.Variant.PLAIN, nodes, 256, run.seed()), fleet);
      try {
        benchmark.fill();
        benchmark.rest();
        benchmark.views();
        benchmark.mixedLoad();
        benchmark.restart();
      } finally {
        benchmark.server.close();
      }
    }
  }

  /** Jobs come before nodes, so that the cluster fills fairly and then has nothing to correct. */
  private void fill() {
    server.client().apply(workload.queueConfig(), /* force= */ true);
    Clients.callsPerSecond(
        server.endpoint(),
        workload.jobs().size(),
        (connection, index) -> {
          Workload.Job job = workload.jobs().get(index);
          connection.submit(MixedLoad.jobFile(job.queue(), job.size(), job.count()));
        });
    double millis =
        Timings.millisOf(
            () -> {
              fleet.connect(server.endpoint());
              awaitAgreement();
            });
    QueueStatus cluster = server.cluster();
    run.note("The server with %,d agents:".formatted(workload.nodes()));
    run.report(
        Row.of("  running tasks", "", (double) cluster.tasksRunning())
            .wanting(Target.atLeast(350_000)));
    run.report(
        Row.of("  pending tasks", "", (double) cluster.tasksPending())
            .wanting(Target.atLeast(1_000_000)));
    run.report(Row.of("  all agents joining and being filled", "s", millis / 1000));
  }

  private void rest() {
    // The compiler is still busy with what the filling made hot.
    pause(run.size(5, 1));
    Duration before = server.daemon().cpuTime();
    double millis = Timings.millisOf(() -> pause(run.size(10, 1)));
    double busy = (double) server.daemon().cpuTime().minus(before).toMillis();
    report("CPU with only heartbeats and usage reports, of one core", "%", 100 * busy / millis);
    report("resident memory", "MiB", server.daemon().residentMebibytes());
  }

  private void views() {
    String claim = MixedLoad.jobFile(Workload.CLAIMANT, new Size(4, 16), 1);
    int runs = run.size(3, 1);
    try (Connection connection = new Connection(server.endpoint())) {
      for (String path :
          List.of(
              "/api/v1/jobs/" + workload.jobs().size() + "/why",
              "/api/v1/jobs",
              "/api/v1/jobs?search=none",
              "/api/v1/queues",
              "/api/v1/nodes",
              "/metrics",
              "/metrics/snapshot",
              "/jmx",
              "/vars")) {
        report("GET " + path, "ms", Timings.medianMillis(1, runs, () -> connection.get(path)));
      }
      report(
          "a submission's dry run",
          "ms",
          Timings.medianMillis(
              1, runs, () -> connection.call("POST", "/api/v1/jobs?dry_run=true", claim)));
    }
    for (String command : List.of("status", "nodes")) {
      report(
          "allot " + command,
          "ms",
          Timings.median(0, runs, () -> server.shell().millisOf("./allot " + command)));
    }
    Shell.find("chromium")
        .ifPresentOrElse(
            chromium ->
                report(
                    "the web page's first draw",
                    "ms",
                    FirstDraw.millis(chromium, server.endpoint(), runs)),
            () -> run.skip("the web page: chromium is not on the PATH"));
  }

  private void mixedLoad() {
    int exits = run.size(500, 20);
    MixedLoad load = new MixedLoad(workload, run.seed());
    fleet.finishTasks(exits);
    load.run(server.endpoint(), run.size(10, 1));
    long ended = fleet.tally.ended().get();
    long started = fleet.tally.started().get();
    long start = System.nanoTime();
    List<MixedLoad.Sample> samples = load.run(server.endpoint(), run.size(20, 2));
    double seconds = Timings.millisSince(start) / 1000;
    fleet.finishTasks(0);
    fleet.checkConnected();
    check(
        fleet.tally.ended().get() > ended && fleet.tally.started().get() > started,
        "no task was replaced");
    run.note("Under %d calls and %d exits a second:".formatted(MixedLoad.CALLS_PER_SECOND, exits));
    report("exits committed", "/s", (double) (fleet.tally.ended().get() - ended) / seconds);
    report("p50 of all calls", "ms", quantile(samples, 0.5));
    run.report(
        Row.of("  p99 of all calls", "ms", quantile(samples, 0.99)).wanting(Target.atMost(50)));
    samples.stream()
        .collect(Collectors.groupingBy(MixedLoad.Sample::call, TreeMap::new, Collectors.toList()))
        .forEach(
            (call, ofOneKind) ->
                report(
                    "p99 of %,d calls of %s".formatted(ofOneKind.size(), Json.name(call)),
                    "ms",
                    quantile(ofOneKind, 0.99)));
  }

  private void restart() {
    awaitAgreement();
    QueueStatus before = server.cluster();
    server.daemon().kill();
    long start = System.nanoTime();
    server = new LiveAllot(home, "server");
    QueueStatus after = server.cluster();
    double answering = Timings.millisSince(start);
    check(
        after.tasksRunning() + after.tasksPending()
            == before.tasksRunning() + before.tasksPending(),
        "the restart lost tasks");
    run.note("After a kill:");
    run.report(
        Row.of("  restart, to the first answer", "s", answering / 1000).wanting(Target.atMost(10)));
    fleet.connect(server.endpoint());
    report("and until every agent is back", "s", Timings.millisSince(start) / 1000);
    awaitAgreement();
  }

  private void awaitAgreement() {
    await(
        "the agents to run what the server says they do",
        () -> {
          fleet.checkConnected();
          return fleet.tally.started().get() - fleet.tally.ended().get() == fleet.tasks()
              && fleet.tasks() == server.cluster().tasksRunning();
        });
  }

  private void report(String measure, String unit, double figure) {
    fleet.checkConnected();
    run.report(Row.of("  " + measure, unit, figure));
  }

  private static double quantile(List<MixedLoad.Sample> samples, double fraction) {
    return Timings.quantile(samples.stream().mapToDouble(MixedLoad.Sample::millis), fraction);
  }

  private static void pause(int seconds) {
    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(seconds));
  }
}
