package dev.allot.bench.scheduling;

import static dev.allot.bench.Checks.check;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import dev.allot.core.Scheduler;
import dev.allot.core.figures.QueueFigures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Allot's scheduler alone at full size: the calls that hold the server's loop. */
public final class CoreBenchmark {
  private static final long NOW = AllotContender.NOW;

  private CoreBenchmark() {}

  public static void run(Run run) {
    Layout layout =
        Layout.of(
            Workload.of(Workload.Variant.PLAIN, run.size(10_000, 200), 256, run.seed()),
            run.seed());
    AllotContender allot = new AllotContender(layout.workload());
    allot.adopt(layout);
    Scheduler scheduler = allot.scheduler;
    QueueFigures.Gauges gauges = scheduler.figures(NOW).root().now();
    run.note(
        "With %,d nodes, %,d running and %,d waiting tasks:"
            .formatted(
                layout.workload().nodes(), gauges.running().tasks(), gauges.waiting().tasks()));

    Workload.Job claim = new Workload.Job(Workload.CLAIMANT, new Size(4, 16), 1, Map.of());
    long waiting = scheduler.jobs().getLast().id();
    run.report(
        time("a pass with no change", () -> scheduler.schedule(NOW)).wanting(Target.atMost(0.1)));
    run.report(time("the figures for one scrape", () -> scheduler.figures(NOW)));
    run.report(
        time(
            "why",
            () -> check(scheduler.explain(NOW, waiting).isPresent(), "there is no explanation")));
    run.report(time("a snapshot", scheduler::snapshot));
    run.report(time("a dry run", () -> scheduler.rehearsal(NOW).submit(claim.spec())));

    List<Layout.Task> tasks = new ArrayList<>(layout.tasks());
    Collections.shuffle(tasks, new Random(run.seed()));
    Iterator<Layout.Task> ending = tasks.iterator();
    int exits = run.size(2_000, 100);
    double millis =
        Timings.medianMillis(
            3, 5, () -> IntStream.range(0, exits).forEach(_ -> allot.replace(ending.next())));
    run.report(Row.of("  exits, each followed by a pass", "/s", 1000 * exits / millis));
    run.report(
        Row.of(
            "  one task's claim",
            "ms",
            Timings.median(
                3,
                5,
                () -> {
                  Contender.Claimed claimed = allot.claim(claim);
                  check(claimed.placed() == 1, "the claim failed");
                  return claimed.planningMillis();
                })));
  }

  private static Row time(String what, Runnable work) {
    return Row.of("  " + what, "ms", Timings.medianMillis(3, 5, work));
  }
}
