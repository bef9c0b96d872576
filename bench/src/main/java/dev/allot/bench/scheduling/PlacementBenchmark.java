package dev.allot.bench.scheduling;

import static dev.allot.bench.Checks.check;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** How fast each scheduler places tasks, and what it keeps for each. */
public final class PlacementBenchmark {
  private static final double FULL = 0.75;

  private record Filled(double perSecond, double bytesPerTask) {}

  private final Run run;

  private PlacementBenchmark(Run run) {
    this.run = run;
  }

  public static void fill(Run run) {
    PlacementBenchmark benchmark = new PlacementBenchmark(run);
    int few = run.size(1_000, 100);
    int many = run.size(10_000, 200);
    Map<Entrant, List<Filled>> results = benchmark.fills(Workload.Variant.PLAIN, few, 3, 3);
    run.report(
        rates("Placements, filling %,d nodes".formatted(few), results)
            .wanting(Target.atLeastTimes(5)));
    results = benchmark.fills(Workload.Variant.PLAIN, many, 0, 1);
    run.report(
        rates("Placements, filling %,d nodes".formatted(many), results)
            .wanting(Target.atLeastTimes(10)));
    run.report(
        Entrant.row(
                "Heap for each running task", "B", results, each -> each.getLast().bytesPerTask())
            .wanting(Target.atMostTimes(0.5)));
  }

  public static void shapes(Run run) {
    PlacementBenchmark benchmark = new PlacementBenchmark(run);
    int nodes = run.size(1_000, 100);
    run.note("On %,d nodes:".formatted(nodes));
    run.report(
        rates(
            "  placements, with a deep tree",
            benchmark.fills(Workload.Variant.DEEP_TREE, nodes, 1, 1)));
    run.report(
        rates(
            "  placements, with up to 1,024 task sizes",
            benchmark.fills(Workload.Variant.MANY_SIZES, nodes, 1, 3)));
    run.report(
        rates(
            "  placements, with constraints",
            benchmark.fills(Workload.Variant.CONSTRAINTS, nodes, 1, 3)));
    for (Workload.Variant variant : List.of(Workload.Variant.PLAIN, Workload.Variant.MANY_SIZES)) {
      Layout layout = Layout.of(Workload.of(variant, nodes, 128, run.seed()), run.seed());
      Map<Entrant, Double> rates = new HashMap<>();
      for (Entrant entrant : Entrant.of(run)) {
        rates.put(
            entrant,
            Timings.median(
                run.size(1, 0),
                1,
                () -> turnOver(entrant.start(run, layout.workload()), layout, run.seed())));
      }
      run.report(
          Entrant.row(
              "  exits, each followed by a pass"
                  + (variant == Workload.Variant.PLAIN ? "" : ", with up to 1,024 sizes"),
              "/s",
              rates,
              rate -> rate));
    }
  }

  static long usedHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** A fifth of the tasks end, in random order. Returns exits a second. */
  private static double turnOver(Contender contender, Layout layout, long seed) {
    contender.adopt(layout);
    List<Layout.Task> tasks = new ArrayList<>(layout.tasks());
    Collections.shuffle(tasks, new Random(seed));
    List<Layout.Task> ending = tasks.subList(0, tasks.size() / 5);
    double millis = Timings.millisOf(() -> ending.forEach(contender::replace));
    check(contender.use().fullness() >= FULL, contender + " did not refill: " + contender.use());
    return 1000 * ending.size() / millis;
  }

  private Map<Entrant, List<Filled>> fills(
      Workload.Variant variant, int nodes, int warmUps, int runs) {
    Map<Entrant, List<Filled>> results = new HashMap<>();
    // YARN's node labels are partitions with queues of their own, which is another workload.
    for (Entrant entrant :
        variant == Workload.Variant.CONSTRAINTS ? List.of(Entrant.ALLOT) : Entrant.of(run)) {
      // Allot's runs are too short for one to be steady.
      int timed = run.size(entrant == Entrant.ALLOT ? Math.max(3, runs) : runs, 1);
      List<Filled> each =
          IntStream.range(-run.size(warmUps, 0), timed)
              .mapToObj(
                  index ->
                      fillOnce(
                          entrant.start(run, Workload.of(variant, nodes, 128, run.seed() + index))))
              .toList();
      results.put(entrant, each.subList(each.size() - timed, each.size()));
    }
    return results;
  }

  private static Filled fillOnce(Contender contender) {
    long heap = usedHeap();
    double millis = Timings.millisOf(contender::fill);
    heap = usedHeap() - heap;
    Contender.Use use = contender.use();
    check(use.fullness() >= FULL, contender + " did not fill the cluster: " + use);
    return new Filled(1000.0 * (double) use.tasks() / millis, (double) heap / (double) use.tasks());
  }

  private static Row rates(String measure, Map<Entrant, List<Filled>> results) {
    return Entrant.row(
        measure,
        "/s",
        results,
        each -> Timings.quantile(each.stream().mapToDouble(Filled::perSecond), 0.5));
  }
}
