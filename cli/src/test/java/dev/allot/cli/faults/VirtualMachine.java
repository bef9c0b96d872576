package dev.allot.cli.faults;

import dev.allot.agent.supervisor.Convergence;
import dev.allot.agent.supervisor.Entry;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A node's supervisor: the real {@link Convergence}, over tasks that only take time. */
final class VirtualMachine extends Party implements Convergence.Runner {
  private static final long RETRY_MILLIS = 500;

  private static final class Task {
    boolean signalled;
    long savedAt;
  }

  final NodeSpec spec;
  final VirtualDisk disk;
  final VirtualAgent agent;
  private final Referee referee;
  private final Map<AttemptId, Task> tasks = new LinkedHashMap<>();
  private final List<Report> reports = new ArrayList<>();
  private Convergence convergence;

  VirtualMachine(World world, String name, List<VirtualServer> servers, Referee referee) {
    super(world);
    this.referee = referee;
    spec = new NodeSpec(name, Resources.of(Resources.CPU, 4000), Map.of());
    disk = new VirtualDisk(world, name);
    agent = new VirtualAgent(this, servers);
  }

  List<AttemptId> attempts() {
    return convergence.attempts();
  }

  /** Takes its tasks with it, as a power cut does, or the next supervisor would. */
  void crash(boolean powerCut, long millis) {
    if (powerCut) {
      agent.cutOff(millis);
    }
    kill();
    disk.crash(powerCut);
    world.after(millis, this::start);
  }

  @Override
  void started() {
    convergence = new Convergence(disk, this, reports::add);
    for (Entry entry : List.copyOf(disk.entries())) {
      if (entry.exit() == null) {
        endVanished(entry.attempt(), false, "its node was restarted");
      }
    }
    agent.start();
  }

  @Override
  void died() {
    agent.kill();
    tasks.keySet().forEach(referee::gone);
    tasks.clear();
    reports.clear();
  }

  /** Does something on the supervisor's thread, which then commits and reports. */
  void handle(Consumer<Convergence> request) {
    request.accept(convergence);
    try {
      convergence.commit();
    } catch (IOException full) {
      after(RETRY_MILLIS, () -> handle(_ -> {}));
    }
    agent.tell(List.copyOf(reports));
    reports.clear();
  }

  void join(Request.Joined joined) {
    handle(
        it -> {
          it.join(joined);
          if (world.bug == Bug.EXITS_ARE_TOLD_ONCE) {
            reports.removeIf(Report.Ended.class::isInstance);
          }
        });
  }

  @Override
  public void markAsRun(AttemptId attempt) {
    disk.traces().add(attempt);
  }

  @Override
  public boolean hasRun(AttemptId attempt) {
    return world.bug != Bug.NODE_KEEPS_NO_TRACE && disk.traces().contains(attempt);
  }

  @Override
  public List<Integer> choosePorts(int count) {
    return Stream.generate(() -> world.between(20_000, 28_999)).limit(count).toList();
  }

  @Override
  public boolean isHealthy(AttemptId attempt) {
    return true;
  }

  @Override
  public void launch(Request.Start start) {
    AttemptId attempt = start.attempt();
    referee.launched(this, attempt);
    Task task = new Task();
    tasks.put(attempt, task);
    long runtime = world.between(1, world.chance(0.4) ? 3_000 : 50_000);
    after(runtime / 2, () -> checkpoint(attempt, task));
    if (!start.command().contains(Workload.SERVES)) {
      after(runtime, () -> exit(attempt, start.command().contains(Workload.FAILS) ? 1 : 0));
    }
  }

  @Override
  public void stop(AttemptId attempt, long graceMillis) {
    tasks.get(attempt).signalled = true;
    after(
        Math.min(graceMillis, world.between(0, 15_000)) + world.between(1, 2000),
        () -> exit(attempt, 143));
  }

  @Override
  public void endVanished(AttemptId attempt, boolean afterSignal, String why) {
    markAsRun(attempt);
    convergence.ended(attempt, 0, new Exit(null, afterSignal, world.now(), why), null);
  }

  @Override
  public long lastCheckpoint(AttemptId attempt) {
    return tasks.get(attempt).savedAt;
  }

  private void checkpoint(AttemptId attempt, Task task) {
    if (tasks.containsKey(attempt) && world.chance(0.3)) {
      task.savedAt = world.now();
      handle(_ -> reports.add(new Report.Checkpointed(attempt, task.savedAt)));
    }
  }

  private void exit(AttemptId attempt, int code) {
    Task task = tasks.remove(attempt);
    if (task != null) {
      referee.gone(attempt);
      Exit exit = new Exit(code, task.signalled, world.now(), "");
      handle(it -> it.ended(attempt, task.savedAt, exit, null));
    }
  }
}
