package dev.allot.bench;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.NodeStatus;
import dev.allot.core.resource.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * A mostly idle service reserves the whole node. How busy do revocable tasks make the machine, and
 * what does that do to the service's latency? Spells with and without them alternate, so that drift
 * hits both alike. {@code SECONDS_PER_SPELL} in the environment sets their length.
 */
final class LendingBenchmark {
  private static final int ROUNDS = 5;
  private static final int REQUESTS_PER_SECOND = 100;
  private static final int WARM_UP_SECONDS = 5;
  private static final int PATIENCE_MILLIS = 60_000;

  private LendingBenchmark() {}

  public static void main(String[] args) throws IOException {
    int seconds = Integer.parseInt(System.getenv().getOrDefault("SECONDS_PER_SPELL", "15"));
    Spells alone = new Spells();
    Spells beside = new Spells();
    List<Double> startMillis = new ArrayList<>();
    try (LiveCluster allot = new LiveCluster();
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      NodeStatus node = allot.client().nodes().nodes().getFirst();
      long cpus = node.resources().get(Resources.CPU) / 1000;
      System.out.println(cpus + " CPUs, isolation " + node.isolation());
      allot.submit(Json.text(service(node.resources(), listener.getLocalPort())));
      listener.setSoTimeout(PATIENCE_MILLIS);
      try (Socket service = listener.accept()) {
        service.setTcpNoDelay(true);
        new Spells().measure(service, WARM_UP_SECONDS);
        for (int round = 0; round < ROUNDS; round++) {
          alone.measure(service, seconds);
          String batch = allot.submit(Json.text(revocable(cpus)));
          startMillis.add(Timings.millisOf(() -> awaitRunning(allot, batch, cpus)));
          new Spells().measure(service, 1);
          beside.measure(service, seconds);
          allot.cancel(batch);
          new Spells().measure(service, 1);
        }
      }
    }
    alone.print("service alone");
    beside.print("with revocable work");
    Timings.print("rise of p99", 100 * (beside.micros(0.99) / alone.micros(0.99) - 1), "%");
    Timings.print(
        "longest wait for revocable tasks to start",
        startMillis.stream().reduce(0.0, Math::max),
        "ms");
  }

  private static Map<String, Object> service(Resources node, int port) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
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

  private static void awaitRunning(LiveCluster allot, String job, long tasks) {
    long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
    while (allot.client().job(job).tasks().running() < tasks) {
      if (System.currentTimeMillis() > deadline) {
        throw new IllegalStateException("the revocable tasks did not start");
      }
      LockSupport.parkNanos(10_000_000);
    }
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
      latencies.sort(null);
      return (double) latencies.get((int) (quantile * latencies.size())) / 1000;
    }

    void print(String kind) {
      double busy = times.stream().mapToDouble(MachineTime::busyPercent).average().orElseThrow();
      Timings.print(kind + ": CPU use", busy, "%");
      Timings.print(kind + ": p50", micros(0.5), "us");
      Timings.print(kind + ": p99", micros(0.99), "us");
    }
  }
}
