package dev.allot.bench.live;

import dev.allot.api.wire.NodeStatus;
import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Timings;
import dev.allot.core.resource.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * A mostly idle service reserves the whole node. How busy do revocable tasks make the machine, and
 * what does that do to the service's latency? Spells with and without them alternate, so that drift
 * hits both alike.
 */
public final class LendingBenchmark {
  private static final int REQUESTS_PER_SECOND = 100;
  private static final int PATIENCE_MILLIS = 60_000;

  private LendingBenchmark() {}

  public static void run(Run run) throws IOException {
    int seconds = run.size(4, 1);
    Spells alone = new Spells();
    Spells beside = new Spells();
    List<Double> startMillis = new ArrayList<>();
    try (LiveAllot allot = new LiveAllot(run.directory("lending"), "up");
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      NodeStatus node = allot.client().nodes().nodes().getFirst();
      long cpus = node.resources().get(Resources.CPU) / 1000;
      run.note(
          "A service that reserves all %d processors, with isolation %s:"
              .formatted(cpus, node.isolation()));
      allot.submit(service(node.resources(), listener.getLocalPort()));
      listener.setSoTimeout(PATIENCE_MILLIS);
      try (Socket service = listener.accept()) {
        service.setTcpNoDelay(true);
        new Spells().measure(service, seconds);
        for (int round = 0; round < run.size(3, 1); round++) {
          alone.measure(service, seconds);
          String batch = allot.submit(revocable(cpus));
          startMillis.add(Timings.millisOf(() -> allot.awaitRunning(batch, cpus)));
          new Spells().measure(service, 1);
          beside.measure(service, seconds);
          allot.cancel(batch);
          new Spells().measure(service, 1);
        }
      }
    }
    run.report(
        Row.of("  CPU use, with revocable work", "%", beside.busyPercent())
            .beside("without", alone.busyPercent()));
    run.report(
        Row.of("  the service's p50", "us", beside.micros(0.5))
            .beside("without", alone.micros(0.5)));
    run.report(
        Row.of("  its p99", "us", beside.micros(0.99)).beside("without", alone.micros(0.99)));
    run.report(
        Row.of(
            "  the longest wait for revocable tasks to start", "ms", Collections.max(startMillis)));
  }

  private static Map<String, Object> service(Resources node, int port) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes =
        QuietService.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    return Map.of(
        "command",
        List.of(java, "-XX:+UseSerialGC", "-cp", classes, QuietService.class.getName(), "" + port),
        "resources",
        node);
  }

  /**
   * One busy loop for each processor. Each asks for half of one, so that all fit in what is lent.
   */
  private static Map<String, Object> revocable(long cpus) {
    return Map.of(
        "command",
        List.of("sh", "-c", "while :; do :; done"),
        "tier",
        "revocable",
        "count",
        cpus,
        "resources",
        Map.of("cpu", "0.5", "memory", "32Mi"));
  }

  /** The measurements of all spells of one kind. */
  private static final class Spells {
    private final List<Long> latencies = new ArrayList<>();
    private final List<MachineTime> times = new ArrayList<>();

    /** A request that is late because the one before it was slow counts from when it was due. */
    void measure(Socket service, int seconds) throws IOException {
      MachineTime before = MachineTime.sinceBoot();
      long due = System.nanoTime();
      for (int request = 0; request < seconds * REQUESTS_PER_SECOND; request++) {
        due += 1_000_000_000 / REQUESTS_PER_SECOND;
        long early = due - System.nanoTime();
        LockSupport.parkNanos(early);
        long start = early > 0 ? System.nanoTime() : due;
        service.getOutputStream().write(request);
        if (service.getInputStream().read() < 0) {
          throw new EOFException("the service hung up");
        }
        latencies.add(System.nanoTime() - start);
      }
      times.add(before.untilNow());
    }

    double micros(double quantile) {
      return Timings.quantile(latencies.stream().mapToDouble(nanos -> nanos), quantile) / 1000;
    }

    double busyPercent() {
      return times.stream().mapToDouble(MachineTime::busyPercent).average().orElseThrow();
    }
  }
}
