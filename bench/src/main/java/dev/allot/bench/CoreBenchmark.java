package dev.allot.bench;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Times the scheduler alone, on one thread, with no store or network. */
public final class CoreBenchmark {
  private static final int WARM_UPS = 3;
  private static final int RUNS = 5;

  private long seed = 42;

  private CoreBenchmark() {}

  public static void main(String[] arguments) {
    CoreBenchmark benchmark = new CoreBenchmark();
    benchmark.fill(1_000, 2);
    benchmark.fill(10_000, 3);
    benchmark.claim(1_600, Workload.size(4, 16));
    benchmark.claim(200, Workload.size(32, 128));
    benchmark.atFullSize();
  }

  private void fill(int nodes, int depth) {
    double rate =
        Timings.median(
            WARM_UPS,
            RUNS,
            () -> {
              Workload workload = new Workload(nodes, depth, seed++);
              Scheduler scheduler = workload.emptyCluster();
              workload.submitJobs(scheduler, 128);
              scheduler.drainEvents();
              double millis = Timings.millisOf(() -> scheduler.schedule(0));
              return scheduler.drainEvents().size() / millis * 1000;
            });
    Timings.print("Filling %,d nodes".formatted(nodes), rate, "placements/s");
  }

  private void claim(int tasks, Resources size) {
    double millis =
        Timings.median(
            WARM_UPS,
            RUNS,
            () -> {
              Scheduler scheduler = fullCluster(1_000, 2, 128);
              long job =
                  scheduler
                      .submit(
                          Millis.HOUR,
                          JobSpec.builder("claim")
                              .queue(Workload.CLAIMANT)
                              .resources(size)
                              .count(tasks)
                              .build())
                      .job();
              double taken = Timings.millisOf(() -> scheduler.schedule(Millis.HOUR));
              long planned =
                  scheduler.drainEvents().stream()
                      .filter(event -> event instanceof Event.Planned plan && plan.job() == job)
                      .count();
              if (planned != tasks) {
                throw new IllegalStateException("planned " + planned + " of " + tasks);
              }
              return taken;
            });
    Timings.print(
        "Planning %,d tasks of %s on 1,000 full nodes".formatted(tasks, size), millis, "ms");
  }

  private void atFullSize() {
    long heapBefore = usedHeap();
    Scheduler scheduler = fullCluster(10_000, 3, 256);
    long now = Millis.HOUR;
    QueueFigures.Gauges gauges = scheduler.figures(now).root().now();
    System.out.printf(
        Locale.ROOT,
        "With 10,000 nodes, 1,000 leaves, %,d running and %,d waiting tasks:%n",
        gauges.running().tasks(),
        gauges.waiting().tasks());
    Timings.print(
        "  heap, per running task",
        (double) (usedHeap() - heapBefore) / gauges.running().tasks(),
        "B");

    JobSpec claim =
        JobSpec.builder("claim").queue(Workload.CLAIMANT).resources(Workload.size(4, 16)).build();
    long waiting = scheduler.jobs().getLast().id();
    time("a pass with no change", () -> scheduler.schedule(now));
    time("figures", () -> scheduler.figures(now));
    time("why", () -> scheduler.explain(now, waiting));
    time("a snapshot", scheduler::snapshot);
    time("a dry run", () -> scheduler.rehearsal(now).submit(claim));
    time(
        "one task's claim",
        () -> {
          scheduler.submit(now, claim);
          scheduler.schedule(now);
        });
    scheduler.drainEvents();
    Timings.print(
        "  one exit and one pass, in turn",
        Timings.median(WARM_UPS, RUNS, () -> turnOver(scheduler, now)),
        "per s");
  }

  private double turnOver(Scheduler scheduler, long now) {
    Random random = new Random(seed++);
    List<AttemptId> ending =
        IntStream.range(0, 2_000)
            .mapToObj(_ -> "n" + random.nextInt(10_000))
            .distinct()
            .map(node -> scheduler.attemptsOn(node).getFirst().id())
            .toList();
    double millis =
        Timings.millisOf(
            () -> {
              for (AttemptId attempt : ending) {
                scheduler.attemptEnded(now, attempt, new Exit(0, false, now, ""));
                scheduler.schedule(now);
                scheduler.drainEvents();
              }
            });
    return ending.size() / millis * 1000;
  }

  /** Checkpoints spread the tasks' unsaved work over an hour. */
  private Scheduler fullCluster(int nodes, int depth, int coresPerJob) {
    Workload workload = new Workload(nodes, depth, seed++);
    Scheduler scheduler = workload.emptyCluster();
    workload.submitJobs(scheduler, coresPerJob);
    scheduler.schedule(0);
    Random random = new Random(seed);
    for (Event event : scheduler.drainEvents()) {
      if (event instanceof Event.Started started) {
        scheduler.checkpointed(Millis.HOUR, started.attempt(), random.nextLong(Millis.HOUR));
      }
    }
    scheduler.schedule(Millis.HOUR);
    scheduler.drainEvents();
    return scheduler;
  }

  private static void time(String what, Runnable work) {
    Timings.print("  " + what, Timings.median(WARM_UPS, RUNS, () -> Timings.millisOf(work)), "ms");
  }

  private static long usedHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
