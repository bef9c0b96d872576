package dev.allot.core.cluster;

import dev.allot.core.event.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Applies decisions as they are made, and keeps their events in that order for the driver to
 * commit.
 */
public final class Journal {
  private final Cluster cluster;
  private List<Event> events = new ArrayList<>();
  private final List<Attempt> pencilled = new ArrayList<>();
  private int firstPencilled;

  /** For each start pencilled before the latest plan, the first plan that was made after it. */
  private final Map<Task, Long> nextPlanAfter = new HashMap<>();

  private int pencilledBeforeLatestPlan;

  public Journal(Cluster cluster) {
    this.cluster = cluster;
  }

  public void record(Event event) {
    if (event instanceof Event.Planned plan) {
      pencilled
          .subList(pencilledBeforeLatestPlan, pencilled.size())
          .forEach(attempt -> nextPlanAfter.put(attempt.task(), plan.plan()));
      pencilledBeforeLatestPlan = pencilled.size();
    }
    cluster.apply(event);
    events.add(event);
  }

  /** Starts a task for good. The pass must not have pencilled any yet. */
  public void start(Job job, int index, List<Node> placement) {
    pencil(job, index, placement);
    confirmPencilled();
  }

  /** Starts a task, unless the present pass erases it again. */
  public void pencil(Job job, int index, List<Node> placement) {
    if (pencilled.isEmpty()) {
      firstPencilled = events.size();
    }
    Task task = cluster.attempts().pencil(job, index, placement, cluster.now());
    if (!nextPlanAfter.isEmpty()) {
      nextPlanAfter.remove(task);
    }
    for (Attempt attempt : task.attempts()) {
      pencilled.add(attempt);
      events.add(
          new Event.Started(cluster.now(), attempt.id(), attempt.node().name(), attempt.gpus()));
    }
  }

  /**
   * Whether this pass made plans after it pencilled any of these tasks. Those counted the tasks'
   * room as taken, so if the tasks were erased they might be killing needlessly.
   */
  public boolean plansRestOn(List<Task> tasks) {
    return firstPlanAfter(tasks) < cluster.plans().nextId();
  }

  /** Takes back those plans and all later ones, with their events. */
  public void withdrawPlansThatRestOn(List<Task> tasks) {
    long first = firstPlanAfter(tasks);
    events
        .subList(firstPencilled, events.size())
        .removeIf(
            event ->
                (event instanceof Event.Planned plan && plan.plan() >= first)
                    || (event instanceof Event.Preempting notice && notice.plan() >= first));
    cluster.withdrawPlansFrom(first);
    nextPlanAfter.replaceAll((_, plan) -> Math.min(plan, first));
  }

  private long firstPlanAfter(List<Task> tasks) {
    return tasks.stream()
        .mapToLong(task -> nextPlanAfter.getOrDefault(task, Long.MAX_VALUE))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Ends a pass: applies the starts that still stand, and forgets those that were erased. */
  public void confirmPencilled() {
    if (pencilled.isEmpty()) {
      return;
    }
    List<Event> sinceFirst = events.subList(firstPencilled, events.size());
    List<Event> kept = new ArrayList<>(sinceFirst.size());
    Iterator<Attempt> attempts = pencilled.iterator();
    for (Event event : sinceFirst) {
      if (!(event instanceof Event.Started)) {
        kept.add(event);
      } else if (attempts.next().stage() == Stage.PENCILLED) {
        cluster.apply(event);
        kept.add(event);
      }
    }
    sinceFirst.clear();
    events.addAll(kept);
    pencilled.clear();
    nextPlanAfter.clear();
    pencilledBeforeLatestPlan = 0;
  }

  public List<Event> drain() {
    List<Event> drained = events;
    events = new ArrayList<>();
    return drained;
  }
}
