package dev.allot.bench;

import dev.allot.api.wire.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What one task of {@code /bin/true} costs from submission to exit, with cgroups and without. */
final class LaunchBenchmark {
  private static final int TASKS = 3000;
  private static final int WARM_UPS = 3;

  private LaunchBenchmark() {}

  public static void main(String[] args) throws IOException {
    for (String mode : List.of("none", "auto")) {
      try (LiveCluster allot = new LiveCluster("--isolation", mode, "--resources", "cpu=8")) {
        String kind = String.valueOf(allot.client().nodes().nodes().getFirst().isolation());
        IntStream.range(0, WARM_UPS).forEach(_ -> run(allot, TASKS));
        MachineTime before = MachineTime.sinceBoot();
        double millis = run(allot, TASKS);
        double busyMillis = (double) before.untilNow().busyMillis();
        Timings.print(kind + ": /bin/true on 8 slots", 1000 * TASKS / millis, "tasks/s");
        Timings.print(kind + ": the machine's CPU time for each", 1000 * busyMillis / TASKS, "us");
        Timings.print(
            kind + ": a job of one task", Timings.median(5, 41, () -> run(allot, 1)), "ms");
      }
    }
  }

  private static double run(LiveCluster allot, int tasks) {
    String job =
        Json.text(
            Map.of(
                "command",
                List.of("/bin/true"),
                "count",
                tasks,
                "resources",
                Map.of("cpu", 1, "memory", "32Mi")));
    return Timings.millisOf(() -> allot.awaitSuccess(allot.submit(job)));
  }
}
