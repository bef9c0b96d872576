package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times what users wait for, through HTTP and the CLI, on a real server, store and agent. */
public final class LiveBenchmark {
  private static final String TRUE = "{\"command\": [\"/bin/true\"]}";
  private static final String UNPLACEABLE =
      "{\"command\": [\"/bin/true\"], \"queue\": \"%s\", \"resources\": {\"cpu\": 64}}";

  private LiveBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    coldStart();
    try (LiveCluster cluster = new LiveCluster("--resources", "cpu=8")) {
      commands(cluster, "");
      startDelays(cluster);
      manyJobs(cluster);
    }
  }

  private static void coldStart() {
    List<Long> memory = new ArrayList<>();
    double millis =
        Timings.median(
            1,
            5,
            () -> {
              long start = System.nanoTime();
              try (LiveCluster cluster = new LiveCluster("--resources", "cpu=8")) {
                cluster.awaitSuccess(cluster.submit(TRUE));
                double taken = (System.nanoTime() - start) / 1e6;
                memory.add(cluster.residentBytes());
                return taken;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    Timings.print("up to the first job done", millis, "ms");
    Timings.print("  resident then, with the supervisor", memory.getLast() / 1048576.0, "MiB");
  }

  private static void commands(LiveCluster cluster, String when) {
    for (String command : List.of("status", "jobs", "run -- /bin/true")) {
      String[] words =
          (when.isEmpty() ? command : command.replace("run", "run --queue t0/q0")).split(" ", -1);
      Timings.print(
          "allot " + command + when,
          Timings.median(2, 9, () -> Timings.millisOf(() -> cluster.command(words))),
          "ms");
    }
  }

  private static void startDelays(LiveCluster cluster) {
    Timings.print(
        "HTTP submit to process start", Timings.median(20, 41, () -> startDelay(cluster)), "ms");
    String filler =
        cluster.submit("{\"command\": [\"sleep\", \"600\"], \"count\": 8, \"priority\": -1}");
    Timings.print(
        "  the same by preemption",
        Timings.median(
            20,
            41,
            () -> {
              // By the time another process has run, the victim of the last round is running again.
              cluster.command("status");
              return startDelay(cluster);
            }),
        "ms");
    cluster.cancel(filler);
  }

  /** The task reads the clock itself. */
  private static double startDelay(LiveCluster cluster) {
    Path file = cluster.home().resolve("started-" + System.nanoTime());
    Instant submitted = Instant.now();
    cluster.awaitSuccess(
        cluster.submit(
            "{\"command\": [\"date\", \"+%%s%%N\"], \"output\": \"%s\"}".formatted(file)));
    try {
      return ChronoUnit.NANOS.between(
              submitted,
              Instant.ofEpochSecond(0, Long.parseLong(Files.readString(file, UTF_8).strip())))
          / 1e6;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void manyJobs(LiveCluster cluster) {
    List<String> leaves =
        IntStream.range(0, 1_000).mapToObj(i -> "t" + i / 25 + "/q" + i % 25).toList();
    cluster.call(
        "PUT",
        "/api/v1/queues?force=true",
        leaves.stream()
            .map(
                leaf ->
                    "\"" + leaf + "\": {\"guarantee\": {\"cpu\": 0.008}, \"limit\": {\"cpu\": 64}}")
            .collect(Collectors.joining(", ", "{\"queues\": {", "}}")));
    int each = 2_500;
    double millis =
        Timings.median(
            2,
            3,
            () ->
                Timings.millisOf(
                    () -> {
                      try (ExecutorService clients = Executors.newFixedThreadPool(8)) {
                        Stream.generate(
                                () ->
                                    CompletableFuture.runAsync(
                                        () ->
                                            IntStream.range(0, each)
                                                .forEach(
                                                    i ->
                                                        cluster.submit(
                                                            UNPLACEABLE.formatted(
                                                                leaves.get(i % leaves.size())))),
                                        clients))
                            .limit(8)
                            .toList()
                            .forEach(CompletableFuture::join);
                      }
                    }));
    Timings.print("Durable single submissions, 8 clients", 8 * each / millis * 1000, "per s");

    System.out.println("With 1,000 leaves and 100,000 waiting jobs:");
    String last = cluster.submit(UNPLACEABLE.formatted(leaves.getFirst()));
    for (String path :
        List.of(
            "/metrics",
            "/metrics/snapshot",
            "/jmx",
            "/vars",
            "/api/v1/queues",
            "/api/v1/jobs",
            "/api/v1/jobs?search=none",
            "/api/v1/jobs/" + last + "/why")) {
      double first = Timings.millisOf(() -> cluster.call("GET", path, ""));
      double later =
          Timings.median(2, 9, () -> Timings.millisOf(() -> cluster.call("GET", path, "")));
      Timings.print("  GET %s (the first time %.0f ms)".formatted(path, first), later, "ms");
    }
    Timings.print(
        "  a submission's dry run",
        Timings.median(
            1,
            3,
            () ->
                Timings.millisOf(
                    () ->
                        cluster.call(
                            "POST", "/api/v1/jobs?dry_run=true", UNPLACEABLE.formatted("t0/q0")))),
        "ms");
    commands(cluster, ", at that size");
  }
}
