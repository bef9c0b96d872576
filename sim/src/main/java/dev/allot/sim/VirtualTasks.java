package dev.allot.sim;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Stands in for the agents: tasks run, save checkpoints and exit as their scenario says. */
final class VirtualTasks {
  private final Scheduler scheduler;
  private final Map<Long, Scenario.Submission> jobs = new HashMap<>();
  private final Map<AttemptId, VirtualProcess> processes = new HashMap<>();
  private final Map<Long, Map<Integer, Long>> savedWork = new HashMap<>();
  private final List<AttemptId> newlyServing = new ArrayList<>();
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

  /** Whether {@link #report} has anything to say that the scheduler would act on. */
  boolean isDue(long now) {
    return nextExit() <= now || !newlyServing.isEmpty();
  }

  long nextExit() {
    return byExit.isEmpty() ? Millis.NEVER : byExit.first().exitsAt();
  }

  /**
   * A checkpoint matters only to a later decision, so only the last one before each is reported.
   */
  void report(long now) {
    newlyServing.forEach(id -> scheduler.setHealthy(now, id, true));
    newlyServing.clear();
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
      case Event.Taken notice -> signal(notice, notice.killAt());
      case Event.Stopping stop -> signal(stop, stop.killAt());
      case Event.Ended ended -> forget(get(ended.attempt()));
      case Event.JobEnded ended -> {
        jobs.remove(ended.job());
        savedWork.remove(ended.job());
      }
      default -> {}
    }
  }

  private void launch(Event.Started started) {
    AttemptId id = started.attempt();
    VirtualProcess process =
        new VirtualProcess(
            started,
            requireNonNull(jobs.get(id.job())),
            savedWork.getOrDefault(id.job(), Map.of()).getOrDefault(id.task(), 0L));
    processes.put(id, process);
    if (process.job.spec().kind() == JobKind.SERVICE) {
      newlyServing.add(id);
    }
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
      savedWork
          .computeIfAbsent(process.id.job(), _ -> new HashMap<>())
          .merge(process.id.task(), process.savedWork(), Long::sum);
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
