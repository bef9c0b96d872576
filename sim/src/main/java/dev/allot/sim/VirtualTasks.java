package dev.allot.sim;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Stands in for the agents: tasks run, save checkpoints and exit as their scenario says. */
final class VirtualTasks {
  private record TaskId(long job, int task) {}

  private final Scheduler scheduler;
  private final Map<Long, Scenario.Submission> jobs = new HashMap<>();
  private final Map<AttemptId, VirtualProcess> processes = new HashMap<>();
  private final Map<TaskId, Long> savedWork = new HashMap<>();
  private final NavigableSet<VirtualProcess> byExit = ordered(VirtualProcess::exitsAt);
  private final NavigableSet<VirtualProcess> byCheckpoint = ordered(VirtualProcess::nextCheckpoint);

  VirtualTasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void admit(long id, Scenario.Submission job) {
    jobs.put(id, job);
  }

  List<VirtualProcess> on(String node) {
    return scheduler.attemptsOn(node).stream().map(attempt -> get(attempt.id())).toList();
  }

  long nextExit() {
    return byExit.isEmpty() ? Millis.NEVER : byExit.first().exitsAt();
  }

  /**
   * A checkpoint matters only to a later decision, so only the last one before each is reported.
   */
  void report(long now) {
    while (!byCheckpoint.isEmpty() && byCheckpoint.first().nextCheckpoint() <= now) {
      VirtualProcess process = byCheckpoint.first();
      change(process, () -> scheduler.checkpointed(now, process.id, process.checkpoint(now)));
    }
    while (nextExit() <= now) {
      VirtualProcess process = byExit.removeFirst();
      scheduler.attemptEnded(now, process.id, process.exit());
    }
  }

  void setFrozen(VirtualProcess process, boolean frozen, long now) {
    change(process, () -> process.setFrozen(frozen, now));
  }

  void obey(Event event) {
    switch (event) {
      case Event.Started started -> launch(started);
      case Event.Preempting notice -> signal(notice, notice.killAt());
      case Event.Stopping stop -> signal(stop, stop.killAt());
      case Event.Ended ended -> forget(get(ended.attempt()));
      default -> {}
    }
  }

  private void launch(Event.Started started) {
    AttemptId id = started.attempt();
    VirtualProcess process =
        new VirtualProcess(
            started,
            requireNonNull(jobs.get(id.job())),
            savedWork.getOrDefault(new TaskId(id.job(), id.task()), 0L));
    processes.put(id, process);
    watch(process);
  }

  private void signal(Event.OfAttempt order, long killAt) {
    VirtualProcess process = get(order.attempt());
    change(process, () -> process.signal(order.at(), killAt));
  }

  private void forget(VirtualProcess process) {
    processes.remove(process.id);
    unwatch(process);
    if (process.savedWork() > 0) {
      savedWork.merge(
          new TaskId(process.id.job(), process.id.task()), process.savedWork(), Long::sum);
    }
  }

  private VirtualProcess get(AttemptId id) {
    return requireNonNull(processes.get(id));
  }

  /** A process's times may change only while it is in neither order. */
  private void change(VirtualProcess process, Runnable change) {
    unwatch(process);
    change.run();
    watch(process);
  }

  private void watch(VirtualProcess process) {
    if (process.exitsAt() != Millis.NEVER) {
      byExit.add(process);
    }
    if (process.nextCheckpoint() != Millis.NEVER) {
      byCheckpoint.add(process);
    }
  }

  private void unwatch(VirtualProcess process) {
    byExit.remove(process);
    byCheckpoint.remove(process);
  }

  private static NavigableSet<VirtualProcess> ordered(ToLongFunction<VirtualProcess> time) {
    return new TreeSet<>(
        Comparator.comparingLong(time)
            .thenComparingLong(process -> process.id.job())
            .thenComparingInt(process -> process.id.task()));
  }
}
