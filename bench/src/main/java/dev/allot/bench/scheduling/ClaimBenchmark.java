package dev.allot.bench.scheduling;

import static dev.allot.bench.Checks.check;
import static java.util.Objects.requireNonNull;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** An idle queue claims from a full cluster: how long planning takes, and what it destroys. */
public final class ClaimBenchmark {
  private static final double NEAR_THE_BOUND = 1.05;

  private record Result(double millis, int placed, int victims, int spare, double lost) {}

  private final Run run;
  private final int nodes;
  private final List<Layout> layouts;

  private ClaimBenchmark(Run run, Workload.Variant variant, int runs) {
    this.run = run;
    nodes = run.size(1_000, 100);
    layouts =
        IntStream.range(0, run.size(runs, 1))
            .mapToObj(
                index ->
                    Layout.of(
                        Workload.of(variant, nodes, 128, run.seed() + index), run.seed() + index))
            .toList();
  }

  public static void run(Run run) {
    ClaimBenchmark plain = new ClaimBenchmark(run, Workload.Variant.PLAIN, 3);
    plain.claim(1_600, new Size(4, 16), "", /* isTimed= */ true);
    plain.claim(200, new Size(32, 128), "", /* isTimed= */ false);
    new ClaimBenchmark(run, Workload.Variant.MANY_SIZES, 1)
        .claim(1_600, new Size(4, 16), " with many sizes", /* isTimed= */ false);
  }

  private void claim(int tasksPerThousandNodes, Size size, String variant, boolean isTimed) {
    Workload.Job job =
        new Workload.Job(Workload.CLAIMANT, size, tasksPerThousandNodes * nodes / 1_000, Map.of());
    Map<Entrant, List<Result>> results = new HashMap<>();
    for (Entrant entrant : Entrant.of(run)) {
      // Only the first claim is cold, and Fair's is long enough to be compiled in one go.
      int warmUps = !isTimed || run.small() ? 0 : entrant == Entrant.FAIR ? 1 : 3;
      IntStream.range(0, warmUps).forEach(_ -> measure(entrant, layouts.getLast(), job));
      results.put(entrant, layouts.stream().map(layout -> measure(entrant, layout, job)).toList());
    }
    run.note(
        "A claim of %,d tasks of %d cores on %,d full nodes%s:"
            .formatted(job.count(), size.cores(), nodes, variant));
    ToDoubleFunction<List<Result>> millis =
        each -> Timings.quantile(each.stream().mapToDouble(Result::millis), 0.5);
    run.report(Entrant.row("  planning", "ms", results, millis));
    if (isTimed) {
      Map<Entrant, List<Result>> withFair = new HashMap<>(results);
      withFair.remove(Entrant.CAPACITY);
      run.report(
          Entrant.row(
                  "  planning, as tasks a second",
                  "/s",
                  withFair,
                  each -> 1000 * job.count() / millis.applyAsDouble(each))
              .wanting(Target.atLeastTimes(20)));
    }
    run.report(
        means("  tasks placed", "", results, Result::placed).wanting(Target.atLeast(job.count())));
    run.report(means("  victims", "", results, Result::victims));
    run.report(means("  spare victims", "", results, Result::spare).wanting(Target.atMost(0)));

    Row lost = means("  work lost", "core-h", results, Result::lost);
    double bound =
        layouts.stream()
            .mapToDouble(layout -> Victims.leastLoss(layout, job))
            .average()
            .orElseThrow();
    Row overBound =
        Row.of("  work lost, beside the least possible", "core-h", lost.allot())
            .beside("bound", bound);
    boolean allPlaced =
        requireNonNull(results.get(Entrant.ALLOT)).stream()
            .allMatch(result -> result.placed() == job.count());
    check(!allPlaced || lost.allot() >= bound * (1 - 1e-9), "the lower bound is above a real plan");
    // Either of the two meets the target, so it is shown once.
    boolean byBound = run.alone() || lost.allot() <= NEAR_THE_BOUND * bound;
    run.report(byBound ? lost : lost.wanting(Target.atMostTimes(0.5)));
    run.report(byBound ? overBound.wanting(Target.atMostTimes(NEAR_THE_BOUND)) : overBound);
  }

  private Result measure(Entrant entrant, Layout layout, Workload.Job job) {
    Contender contender = entrant.start(run, layout.workload());
    contender.adopt(layout);
    check(
        contender.use().tasks() == layout.tasks().size(),
        entrant.title + " did not adopt the layout");
    System.gc();
    Contender.Claimed claimed = contender.claim(job);
    check(
        Victims.roomMade(layout, job.size(), claimed.taken()) >= claimed.placed(),
        entrant.title + " placed tasks where its victims left no room");
    return new Result(
        claimed.planningMillis(),
        claimed.placed(),
        claimed.victims(),
        Victims.spare(layout, job.size(), claimed.placed(), claimed.taken()),
        claimed.taken().stream().mapToDouble(Layout.Task::lostCoreHours).sum());
  }

  private static Row means(
      String measure,
      String unit,
      Map<Entrant, List<Result>> results,
      ToDoubleFunction<Result> figure) {
    return Entrant.row(
        measure, unit, results, each -> each.stream().mapToDouble(figure).average().orElseThrow());
  }
}
