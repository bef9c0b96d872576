package dev.allot.sim;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Stands in for the agents: tasks run, save checkpoints and exit as their scenario says. */
final class VirtualTasks {
  private static final int TERMINATED = 128 + 15;
  private static final int KILLED = 128 + 9;

  private static final class Running {
    final AttemptId id;
    final Scenario.Submission job;
    final long startedAt;
    long savedAt;
    long exitsAt;
    int exitCode;
    boolean signalled;

    Running(AttemptId id, Scenario.Submission job, long startedAt) {
      this.id = id;
      this.job = job;
      this.startedAt = startedAt;
      this.savedAt = startedAt;
    }

    long nextCheckpoint() {
      return Millis.after(savedAt, job.checkpointEvery());
    }
  }

  private record TaskId(long job, int task) {}

  private final Scheduler scheduler;
  private final Map<Long, Scenario.Submission> jobs = new HashMap<>();
  private final Map<AttemptId, Running> processes = new HashMap<>();
  private final Map<TaskId, Long> savedWork = new HashMap<>();
  private final NavigableSet<Running> byExit = ordered(process -> process.exitsAt);
  private final NavigableSet<Running> byCheckpoint = ordered(Running::nextCheckpoint);

  VirtualTasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void admit(long id, Scenario.Submission job) {
    jobs.put(id, job);
  }

  long nextExit() {
    return byExit.isEmpty() ? Millis.NEVER : byExit.first().exitsAt;
  }

  /**
   * A checkpoint matters only to a later decision, so only the last one before each is reported.
   */
  void report(long now) {
    while (!byCheckpoint.isEmpty() && byCheckpoint.first().nextCheckpoint() <= now) {
      Running process = byCheckpoint.removeFirst();
      process.savedAt = now - (now - process.startedAt) % process.job.checkpointEvery();
      byCheckpoint.add(process);
      scheduler.checkpointed(now, process.id, process.savedAt);
    }
    while (nextExit() <= now) {
      Running process = byExit.removeFirst();
      scheduler.attemptEnded(
          now, process.id, new Exit(process.exitCode, process.signalled, now, ""));
    }
  }

  void obey(Event event) {
    switch (event) {
      case Event.Started started -> launch(started);
      case Event.Preempting notice -> signal(notice, notice.killAt());
      case Event.Stopping stop -> signal(stop, stop.killAt());
      case Event.Ended ended -> forget(ended);
      default -> {}
    }
  }

  private void launch(Event.Started started) {
    AttemptId id = started.attempt();
    Running process = new Running(id, requireNonNull(jobs.get(id.job())), started.at());
    long runtime = process.job.runtime();
    long saved = savedWork.getOrDefault(new TaskId(id.job(), id.task()), 0L);
    process.exitsAt =
        runtime == Millis.NEVER ? Millis.NEVER : started.at() + Math.max(0, runtime - saved);
    processes.put(id, process);
    if (process.exitsAt != Millis.NEVER) {
      byExit.add(process);
    }
    if (process.nextCheckpoint() != Millis.NEVER) {
      byCheckpoint.add(process);
    }
  }

  private void signal(Event.OfAttempt order, long killAt) {
    Running process = requireNonNull(processes.get(order.attempt()));
    long obeysAt = Millis.after(order.at(), process.job.exitsAfter());
    byExit.remove(process);
    if (Math.min(obeysAt, killAt) < process.exitsAt) {
      process.exitsAt = Math.min(obeysAt, killAt);
      process.exitCode = obeysAt <= killAt ? TERMINATED : KILLED;
    }
    process.signalled = true;
    byExit.add(process);
  }

  private void forget(Event.Ended ended) {
    Running process = requireNonNull(processes.remove(ended.attempt()));
    byExit.remove(process);
    byCheckpoint.remove(process);
    if (process.savedAt > process.startedAt) {
      savedWork.merge(
          new TaskId(process.id.job(), process.id.task()),
          process.savedAt - process.startedAt,
          Long::sum);
    }
  }

  private static NavigableSet<Running> ordered(ToLongFunction<Running> time) {
    return new TreeSet<>(
        Comparator.comparingLong(time)
            .thenComparingLong(process -> process.id.job())
            .thenComparingInt(process -> process.id.task()));
  }
}
