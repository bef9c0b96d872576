package dev.allot.bench.live;

import static java.util.Objects.requireNonNull;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.bench.Timings;
import dev.allot.bench.process.Loopback;
import dev.allot.bench.process.Shell;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Real processes on one node: Allot, then Slurm, then Nomad, each with the machine to itself. */
public final class LiveBenchmark {
  private final Run run;
  private final Map<Measure, Double> allot;
  private Map<Measure, Double> slurm = Map.of();
  private Map<Measure, Double> nomad = Map.of();

  private LiveBenchmark(Run run) {
    this.run = run;
    allot = new AllotFigures(run).measure();
    if (canRun("Slurm", Slurm.PROGRAMS)) {
      try (Slurm peer = new Slurm(run)) {
        slurm = peer.measure();
      }
    }
    if (canRun("Nomad", List.of("nomad"))) {
      try (Nomad peer = new Nomad(run)) {
        nomad = peer.measure();
      }
    }
  }

  public static void run(Run run) {
    new LiveBenchmark(run).report();
  }

  private void report() {
    Row tasks = besideSlurm(Measure.TASKS);
    run.report(tasks.wanting(Target.atLeastTimes(10)));
    run.report(
        Row.of("  beside no scheduler at all", "/s", tasks.allot())
            .beside("xargs -P8", xargs())
            .wanting(Target.atLeastTimes(0.4)));
    run.report(besideNomad(Row.of("  beside Nomad", "/s", tasks.allot()), Measure.TASKS));
    new AllotFigures(run)
        .tasksPerSecondWithCgroups()
        .ifPresentOrElse(
            rate ->
                run.report(
                    new Row(
                        "  with cgroups for Allot alone",
                        "/s",
                        rate,
                        tasks.peers(),
                        Target.atLeastTimes(5))),
            () -> run.skip("tasks with cgroups: the agent can make none here"));
    for (Measure measure :
        List.of(Measure.START, Measure.START_BY_PREEMPTION, Measure.COLD_START)) {
      Row row = besideSlurm(measure);
      run.report(row.wanting(Target.atMostTimes(0.5)));
      run.report(besideNomad(Row.of("  beside Nomad", row.unit(), row.allot()), measure));
    }
    run.report(besideBoth(Measure.IDLE_MEMORY).wanting(Target.atMost(199)));
    run.report(besideBoth(Measure.SUBMISSIONS).wanting(Target.atLeast(5_000)));
    run.report(besideBoth(Measure.STATUS).wanting(Target.atMost(150)));
  }

  private Row besideBoth(Measure measure) {
    return besideNomad(besideSlurm(measure), measure);
  }

  private Row besideSlurm(Measure measure) {
    Row row = Row.of(measure.title, measure.unit, requireNonNull(allot.get(measure)));
    Double figure = slurm.get(measure);
    return figure == null ? row : row.beside("Slurm", figure);
  }

  private Row besideNomad(Row row, Measure measure) {
    Double figure = nomad.get(measure);
    return figure == null
        ? row.beside("Nomad (quoted)", requireNonNull(Nomad.QUOTED.get(measure)))
        : row.beside("Nomad", figure);
  }

  private double xargs() {
    int tasks = run.size(2_000, 40);
    return 1000
        * tasks
        / Timings.median(
            1, 3, () -> Shell.OWN.millisOf("seq " + tasks + " | xargs -P8 -n1 /bin/true"));
  }

  private boolean canRun(String peer, List<String> programs) {
    if (run.alone()) {
      return false;
    }
    Optional<String> obstacle =
        programs.stream()
            .filter(program -> Shell.find(program).isEmpty())
            .findFirst()
            .map(program -> program + " is not on the PATH")
            .or(
                () ->
                    Loopback.isAllThereIs()
                        ? Optional.empty()
                        : Optional.of(
                            "it runs only in a network namespace with nothing but loopback"));
    obstacle.ifPresent(reason -> run.skip(peer + ": " + reason));
    return obstacle.isEmpty();
  }
}
