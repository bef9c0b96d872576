package dev.allot.bench.live;

import static dev.allot.bench.Checks.await;
import static dev.allot.bench.Checks.check;

import dev.allot.bench.Run;
import dev.allot.bench.Timings;
import dev.allot.bench.process.Daemon;
import dev.allot.bench.process.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A private Slurm with its own munged, set up for the most tasks a second. */
final class Slurm implements AutoCloseable {
  static final List<String> PROGRAMS =
      List.of(
          "munged",
          "mungekey",
          "slurmctld",
          "slurmd",
          "srun",
          "sbatch",
          "squeue",
          "sinfo",
          "scancel");

  private static final String SETTINGS =
      """
      cat >slurm.conf <<END
      ClusterName=bench
      SlurmctldHost=$(hostname -s)(127.0.0.1)
      SlurmUser=$(id -un)
      SlurmdUser=$(id -un)
      AuthInfo=socket=$PWD/munge.socket
      StateSaveLocation=$PWD/state
      SlurmdSpoolDir=$PWD/spool
      SlurmctldPidFile=$PWD/slurmctld.pid
      SlurmdPidFile=$PWD/slurmd.pid
      SlurmctldDebug=error
      SlurmdDebug=error
      MailProg=/bin/true
      MpiDefault=none
      ProctrackType=proctrack/pgid
      TaskPlugin=task/none
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU
      SchedulerType=sched/builtin
      SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
      # Without an epilog, slots are refilled once a second.
      Epilog=/bin/true
      SlurmdParameters=config_overrides
      PreemptType=preempt/partition_prio
      PreemptMode=REQUEUE
      NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8
      PartitionName=high Nodes=node Default=YES PriorityTier=2
      PartitionName=low Nodes=node PriorityTier=1 GraceTime=0
      END
      mkdir state spool
      mungekey --create --keyfile=munge.key
      """;
  private static final String SUBMIT = "sbatch --quiet --output=/dev/null ";
  private static final String PRINT_START = "srun --quiet date +%s.%N";

  private final Run run;
  private final Path home;
  private final Shell shell;
  private final List<Daemon> daemons = new ArrayList<>();

  Slurm(Run run) {
    this.run = run;
    home = run.directory("slurm");
    shell =
        Shell.unprivileged(
            home,
            Map.of("SLURM_CONF", home.resolve("slurm.conf").toString(), "HOME", home.toString()));
    shell.run("chmod 755 .\n" + SETTINGS);
  }

  Map<Measure, Double> measure() {
    Map<Measure, Double> figures = new HashMap<>();
    figures.put(Measure.COLD_START, Timings.millisOf(this::startAndRunOne));
    figures.put(Measure.IDLE_MEMORY, daemons.stream().mapToDouble(Daemon::residentMebibytes).sum());
    figures.put(Measure.STATUS, Timings.median(2, 9, () -> shell.millisOf("squeue")));
    figures.put(
        Measure.START,
        Timings.median(
            2,
            run.size(21, 3),
            () -> {
              awaitEmpty();
              return shell.millisUntilPrinted(PRINT_START);
            }));
    figures.put(
        Measure.START_BY_PREEMPTION, Timings.median(0, run.size(7, 1), this::startByPreemption));
    figures.put(Measure.TASKS, tasksPerSecond(run.size(600, 24)));
    figures.put(Measure.SUBMISSIONS, submissions(run.size(100, 3)));
    return figures;
  }

  @Override
  public void close() {
    daemons.reversed().forEach(Daemon::close);
  }

  private void startAndRunOne() {
    start(
            "munged",
            "--foreground",
            "--force",
            "--key-file=munge.key",
            "--socket=" + home.resolve("munge.socket"),
            "--pid-file=munge.pid",
            "--seed-file=munge.seed")
        .awaitUntil("its socket is there", () -> Files.exists(home.resolve("munge.socket")));
    start("slurmctld", "-D")
        .awaitUntil("it listens", () -> shell.succeeds(": </dev/tcp/127.0.0.1/6817"));
    start("slurmd", "-D", "-N", "node")
        .awaitUntil("the node is idle", () -> shell.run("sinfo -h -p high -o %t").equals("idle"));
    shell.run("srun --quiet /bin/true");
  }

  private Daemon start(String... command) {
    daemons.add(new Daemon(shell, home.resolve(command[0] + ".log"), List.of(command)));
    return daemons.getLast();
  }

  /** A requeued job waits for minutes, so each round has new victims. */
  private double startByPreemption() {
    shell.run(
        "rm -f up.*; "
            + SUBMIT
            + "--partition=low --array=1-8 --wrap='touch up.$SLURM_ARRAY_TASK_ID; exec sleep 600'");
    await(
        "Slurm's victims to run",
        () ->
            IntStream.rangeClosed(1, Measure.SLOTS)
                .allMatch(task -> Files.exists(home.resolve("up." + task))));
    double millis = shell.millisUntilPrinted(PRINT_START);
    check(count("--partition=low --states=running") < Measure.SLOTS, "Slurm preempted nothing");
    shell.run("scancel --partition=low");
    awaitEmpty();
    return millis;
  }

  /** Timed from the first task's end to the last's, which leaves out Slurm's wait to begin. */
  private double tasksPerSecond(int tasks) {
    Path marks = home.resolve("marks");
    shell.run(": >marks; " + SUBMIT + "--array=1-" + tasks + " --wrap='/bin/true && echo >>marks'");
    await("Slurm's first task", () -> marks.toFile().length() > 0);
    double millis =
        Timings.millisOf(() -> await("Slurm's tasks", () -> marks.toFile().length() == tasks));
    awaitEmpty();
    return 1000 * tasks / millis;
  }

  private double submissions(int each) {
    double millis =
        shell.millisOf(
            "for c in {1..%d}; do for i in {1..%d}; do %s --hold --wrap=/bin/true; done & done; wait"
                .formatted(Clients.COUNT, each, SUBMIT));
    check(count("--states=pending") == Clients.COUNT * each, "Slurm's submissions are missing");
    return 1000 * Clients.COUNT * each / millis;
  }

  private void awaitEmpty() {
    await("Slurm's jobs to end", () -> count("") == 0);
  }

  private int count(String filter) {
    return (int) shell.run("squeue --noheader --array " + filter).lines().count();
  }
}
