package dev.allot.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.QueueFile;
import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.JobView;
import java.util.List;
import java.util.function.BiConsumer;

/** Users and operators, who ask whichever server claims to lead. */
final class Workload {
  static final String SERVES = "serves";
  static final String FAILS = "fails";
  static final String LIMITED = "guest";
  static final long LIMIT = 12_000;

  private static final QueueConfig QUEUES =
      QueueFile.read(
          QueueFile.document(
              """
              usage_half_life: 1m
              preemption: {grace: 8s}
              queues:
                owner: {guarantee: {cpu: 6}}
                guest: {limit: {cpu: 12}}
                other: {}
              """
                  .getBytes(UTF_8)));

  private final World world;
  private final Referee referee;
  private final List<VirtualServer> servers;
  private final List<VirtualMachine> machines;
  private int jobs;

  Workload(
      World world, Referee referee, List<VirtualServer> servers, List<VirtualMachine> machines) {
    this.world = world;
    this.referee = referee;
    this.servers = servers;
    this.machines = machines;
  }

  void submit() {
    JobSpec spec = job();
    ask(
        (_, turn) -> {
          if (!turn.scheduler().queueConfig().equals(QUEUES)) {
            turn.scheduler().configure(turn.now(), QUEUES, true);
          }
          long id = turn.scheduler().submit(turn.now(), spec).job();
          return () -> referee.acknowledged(id, spec);
        });
  }

  void meddle() {
    VirtualMachine machine = world.pick(machines);
    String node = machine.spec.name();
    long job = world.between(1, jobs + 1);
    long notice = world.between(0, 30_000);
    switch (world.between(0, 7)) {
      case 0 -> command((scheduler, now) -> scheduler.cordon(now, node, "a test"));
      case 1 -> command((scheduler, now) -> scheduler.drain(now, node, "a test", now + notice));
      case 2 -> command((scheduler, now) -> scheduler.preempt(now, job, "a test"));
      case 3 -> command((scheduler, now) -> scheduler.cancel(now, job));
      case 4, 5 -> remove(machine);
      default -> command((scheduler, now) -> scheduler.resume(now, node));
    }
  }

  /** Ends all that would never end by itself. */
  void windDown() {
    command(
        (scheduler, now) -> {
          scheduler.nodeTotals().forEach(node -> scheduler.resume(now, node.spec().name()));
          for (JobView job : scheduler.jobs()) {
            if (job.spec().kind() == JobKind.SERVICE) {
              scheduler.cancel(now, job.id());
            }
          }
        });
  }

  private void remove(VirtualMachine machine) {
    String node = machine.spec.name();
    ask(
        (fleet, turn) -> {
          var attempts = turn.scheduler().attemptsOn(node);
          fleet.remove(turn, node);
          if (machine.isUp()) {
            turn.writes.add(() -> attempts.forEach(attempt -> referee.disown(attempt.id())));
          }
          return () -> {};
        });
  }

  private JobSpec job() {
    int kind = world.between(0, 7);
    String does = kind < 2 ? SERVES : kind == 2 ? FAILS : "works";
    return JobSpec.builder(does + "-" + ++jobs)
        .queue(world.pick(List.of("owner", LIMITED, "other")))
        .kind(kind < 2 ? JobKind.SERVICE : JobKind.BATCH)
        .gang(kind == 3)
        .onLostNode(kind == 4 ? OnLostNode.REPLACE : null)
        .count(world.between(1, 3))
        .resources(Resources.of(Resources.CPU, 1000L * world.between(1, 3)))
        .priority(world.between(0, 1))
        .retries(kind == 2 ? 1 : 0)
        .retryBackoff(Millis.SECOND)
        .build();
  }

  private void command(BiConsumer<Scheduler, Long> command) {
    ask(
        (_, turn) -> {
          command.accept(turn.scheduler(), turn.now());
          return () -> {};
        });
  }

  /** A request that finds no leader, or gets no answer, is given up. */
  private void ask(Leadership.Write write) {
    List<VirtualServer> leaders = servers.stream().filter(it -> it.leadership() != null).toList();
    if (!leaders.isEmpty()) {
      world.pick(leaders).leadership().write(write);
    }
  }
}
