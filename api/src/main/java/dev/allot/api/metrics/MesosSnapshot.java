package dev.allot.api.metrics;

import dev.allot.core.event.Reason;
import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.Outcome;
import dev.allot.core.resource.Resources;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Collects the keys of Mesos's {@code /metrics/snapshot}. */
public final class MesosSnapshot {
  private static final Map<String, String> STANDARD_NAMES =
      Map.of(
          Resources.CPU, "cpus",
          Resources.MEMORY, "mem",
          Resources.DISK, "disk",
          Resources.GPU, "gpus");

  private final SortedMap<String, Number> values = new TreeMap<>();

  public static MesosSnapshot of(Figures figures) {
    MesosSnapshot snapshot = new MesosSnapshot();
    snapshot.putAll(figures);
    return snapshot;
  }

  /** The master's and the allocator's keys that the scheduler's figures can tell. */
  public void putAll(Figures figures) {
    master(figures);
    allocator(figures);
    figures.queues().stream().skip(1).forEach(this::role);
  }

  public SortedMap<String, Number> values() {
    return Collections.unmodifiableSortedMap(values);
  }

  public void put(String key, long value) {
    values.put(key, value);
  }

  public void put(String key, double value) {
    values.put(key, Readings.plain(value));
  }

  /** The keys that a master and an agent both have for each standard resource. */
  public void putResources(String prefix, Resources total, Resources used) {
    putResources(prefix, "", total, used);
  }

  /** The same for what is lent to revocable tasks. */
  public void putRevocable(String prefix, Resources lendable, Resources lent) {
    putResources(prefix, "_revocable", lendable, lent);
  }

  /**
   * The keys that a master and an agent both have for tasks. To Mesos, the preempted ones that were
   * {@code evicted} are lost.
   */
  public void putTasks(
      String prefix, long running, long stopping, Map<Outcome, Long> ended, long evicted) {
    put(prefix + "tasks_running", running - stopping);
    put(prefix + "tasks_killing", stopping);
    ToLongFunction<Outcome> count = outcome -> ended.getOrDefault(outcome, 0L);
    long killed = count.applyAsLong(Outcome.CANCELLED) + count.applyAsLong(Outcome.PREEMPTED);
    put(prefix + "tasks_finished", count.applyAsLong(Outcome.FINISHED));
    put(prefix + "tasks_failed", count.applyAsLong(Outcome.FAILED));
    put(prefix + "tasks_killed", killed - evicted);
    put(prefix + "tasks_lost", count.applyAsLong(Outcome.LOST) + evicted);
    put(prefix + "task_lost/source_slave/reason_container_preempted", evicted);
  }

  private void putResources(String prefix, String kind, Resources total, Resources used) {
    STANDARD_NAMES.forEach(
        (resource, name) -> {
          String key = prefix + name + kind;
          putAmount(key + "_total", resource, total.get(resource));
          putAmount(key + "_used", resource, used.get(resource));
          put(
              key + "_percent",
              total.get(resource) == 0
                  ? 0
                  : (double) used.get(resource) / (double) total.get(resource));
        });
  }

  private void master(Figures figures) {
    QueueFigures.Gauges now = figures.root().now();
    long jobs = (long) now.pendingJobs() + now.runningJobs();
    long unreachable = (long) figures.nodes() - figures.reachableNodes();
    putResources("master/", figures.capacity(), now.running().resources());
    putRevocable("master/", figures.lendable(), now.revocableRunning().resources());
    long evicted =
        figures.root().total().preemptions().stream()
            .filter(it -> it.reason() == Reason.QOS)
            .mapToLong(QueueFigures.Preemptions::attempts)
            .sum();
    putTasks(
        "master/",
        now.running().tasks() + now.revocableRunning().tasks(),
        now.stopping().tasks(),
        figures.root().total().attemptsEnded(),
        evicted);
    put("master/tasks_staging", now.held().tasks());
    put("master/frameworks_active", jobs);
    put("master/frameworks_connected", jobs);
    put("master/slaves_active", figures.reachableNodes());
    put("master/slaves_connected", figures.reachableNodes());
    put("master/slaves_inactive", unreachable);
    put("master/slaves_disconnected", unreachable);
    put("master/slaves_unreachable", unreachable);
    put("master/slave_registrations", figures.nodesJoined());
    put("master/slave_removals", figures.nodesRemoved());
  }

  private void allocator(Figures figures) {
    Set<String> resources = new HashSet<>(STANDARD_NAMES.keySet());
    resources.addAll(figures.capacity().names());
    for (String resource : resources) {
      String prefix = "allocator/mesos/resources/" + name(resource);
      putAmount(prefix + "/total", resource, figures.capacity().get(resource));
      putAmount(prefix + "/offered_or_allocated", resource, taken(figures.root(), resource));
    }
  }

  private void role(QueueFigures queue) {
    String prefix = "allocator/mesos/quota/roles/" + queue.path() + "/resources/";
    putAmounts(prefix, queue.guarantee().amounts(), "/guarantee");
    putAmounts(prefix, queue.limit(), "/limit");
    putAmounts(prefix, consumed(queue).amounts(), "/consumed");
    Set<String> withQuota = new HashSet<>(queue.guarantee().names());
    withQuota.addAll(queue.limit().keySet());
    for (String resource : withQuota) {
      putAmount(
          prefix + name(resource) + "/offered_or_allocated", resource, taken(queue, resource));
    }
    put("allocator/mesos/roles/" + queue.path() + "/shares/dominant", queue.dominantShare());
  }

  private void putAmounts(String prefix, Map<String, Long> amounts, String suffix) {
    amounts.forEach(
        (resource, amount) -> putAmount(prefix + name(resource) + suffix, resource, amount));
  }

  private void putAmount(String key, String resource, long amount) {
    values.put(key, Readings.amount(resource, amount));
  }

  private static long taken(QueueFigures queue, String resource) {
    return consumed(queue).get(resource) + queue.now().held().resources().get(resource);
  }

  private static Resources consumed(QueueFigures queue) {
    return queue.now().running().resources().plus(queue.now().volumes().resources());
  }

  private static String name(String resource) {
    return STANDARD_NAMES.getOrDefault(resource, resource);
  }
}
