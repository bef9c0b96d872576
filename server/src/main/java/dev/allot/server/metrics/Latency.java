package dev.allot.server.metrics;

import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** How long something took: a histogram of all times, and the latest ones for percentiles. */
final class Latency {
  static final List<Double> BOUNDS_SECONDS =
      List.of(
          0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0,
          2.5, 10.0);

  private static final int WINDOW = 1000;
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double NANOS_PER_MILLI = 1e6;
  private static final Map<String, Double> PERCENTILES =
      Map.of(
          "min", 0.0, "p50", 0.5, "p90", 0.9, "p95", 0.95, "p99", 0.99, "p999", 0.999, "p9999",
          0.9999, "max", 1.0);

  private final long[] counts = new long[BOUNDS_SECONDS.size() + 1];
  private final long[] latestNanos = new long[WINDOW];
  private long count;
  private long sumNanos;

  synchronized void record(long nanos) {
    int bucket = 0;
    while (bucket < BOUNDS_SECONDS.size()
        && (double) nanos / NANOS_PER_SECOND > BOUNDS_SECONDS.get(bucket)) {
      bucket++;
    }
    counts[bucket]++;
    latestNanos[(int) (count++ % WINDOW)] = nanos;
    sumNanos += nanos;
  }

  synchronized long count() {
    return count;
  }

  synchronized Rows.Distribution distribution() {
    return new Rows.Distribution(
        Arrays.stream(counts).boxed().toList(), (double) sumNanos / NANOS_PER_SECOND);
  }

  /** As a Mesos timer: the last time under the key itself, and the window's figures below it. */
  void addTo(MesosSnapshot snapshot, String key) {
    long[] window;
    synchronized (this) {
      window = Arrays.copyOf(latestNanos, Math.clamp(count, 1, WINDOW));
      snapshot.put(key, (double) latestNanos[Math.floorMod(count - 1, WINDOW)] / NANOS_PER_MILLI);
      snapshot.put(key + "/count", Math.min(count, WINDOW));
    }
    Arrays.sort(window);
    PERCENTILES.forEach(
        (name, rank) ->
            snapshot.put(
                key + "/" + name,
                (double) window[(int) Math.round(rank * (window.length - 1))] / NANOS_PER_MILLI));
  }
}
