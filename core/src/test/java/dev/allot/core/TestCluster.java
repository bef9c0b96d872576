package dev.allot.core;

import dev.allot.core.event.Event;
import dev.allot.core.explain.Explanation;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.AttemptView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A scheduler with a clock and a log, for short stories. Times are in seconds, and CPUs whole. */
final class TestCluster {
  final Scheduler scheduler = new Scheduler();
  private final List<Event> log = new ArrayList<>();
  private long now;

  static Resources cpus(double cpus) {
    return Resources.of(Resources.CPU, Math.round(cpus * 1000));
  }

  static JobSpec.Builder job(String queue, double cpus) {
    return JobSpec.builder(queue + "-job").queue(queue).resources(cpus(cpus));
  }

  /** A negative amount is not stated. */
  static QueueSpec quota(int guaranteedCpus, int limitCpus) {
    return new QueueSpec(
        stated(guaranteedCpus), stated(limitCpus), 1, null, null, null, PreemptionSpec.INHERIT);
  }

  static QueueConfig tree(Map<String, QueueSpec> queues) {
    return new QueueConfig(QueueSpec.PLAIN, queues);
  }

  private static Map<String, Quantity> stated(int cpus) {
    return cpus < 0 ? Map.of() : Map.of(Resources.CPU, new Quantity.Absolute(1000L * cpus));
  }

  long now() {
    return now;
  }

  TestCluster node(String name, int cpus) {
    scheduler.joinNode(now, new NodeSpec(name, cpus(cpus), Map.of()));
    return settle();
  }

  TestCluster queues(Map<String, QueueSpec> queues) {
    scheduler.configure(now, tree(queues), /* force= */ true);
    return settle();
  }

  long submit(JobSpec.Builder job) {
    long id = scheduler.submit(now, job.build()).job();
    settle();
    return id;
  }

  void cancel(long job) {
    scheduler.cancel(now, job);
    settle();
  }

  /** Ends a task's present attempt, as a process that got its signal, if one was due. */
  void exit(long job, int task, int code) {
    AttemptView attempt =
        scheduler.attemptsOf(job).stream()
            .filter(each -> each.id().task() == task)
            .findFirst()
            .orElseThrow();
    scheduler.attemptEnded(now, attempt.id(), new Exit(code, attempt.stop() != null, now, ""));
    settle();
  }

  TestCluster at(long seconds) {
    while (scheduler.nextWake() < seconds * Millis.SECOND) {
      now = scheduler.nextWake();
      settle();
    }
    now = seconds * Millis.SECOND;
    return settle();
  }

  TestCluster settle() {
    do {
      scheduler.schedule(now);
    } while (scheduler.nextWake() <= now);
    log.addAll(scheduler.drainEvents());
    return this;
  }

  <E extends Event> List<E> events(Class<E> type) {
    return log.stream().filter(type::isInstance).map(type::cast).toList();
  }

  TaskCounts tasks(long job) {
    return scheduler.job(job).orElseThrow().tasks();
  }

  Explanation why(long job) {
    return scheduler.explain(now, job).orElseThrow();
  }
}
