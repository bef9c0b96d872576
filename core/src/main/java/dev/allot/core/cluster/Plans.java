package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.event.PlanResult;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The plans whose room is still held. */
public final class Plans {
  private final Jobs jobs;
  private final Nodes nodes;
  private final Map<Long, Plan> byId = new LinkedHashMap<>();

  final Map<PlanResult, Long> settled = new EnumMap<>(PlanResult.class);
  long nextId = 1;

  Plans(Jobs jobs, Nodes nodes) {
    this.jobs = jobs;
    this.nodes = nodes;
    EnumSet.allOf(PlanResult.class).forEach(result -> settled.put(result, 0L));
  }

  /** A copy, oldest first. */
  public List<Plan> all() {
    return List.copyOf(byId.values());
  }

  public boolean isEmpty() {
    return byId.isEmpty();
  }

  public long nextId() {
    return nextId;
  }

  /** How the plans that took victims have ended. */
  public Map<PlanResult, Long> settledCounts() {
    return new EnumMap<>(settled);
  }

  /** The open plan that took this attempt, if there is one. */
  public @Nullable Plan thatTook(Attempt attempt) {
    Attempt.Stop stop = attempt.stop;
    return stop == null || stop.reason() == null ? null : byId.get(stop.firstPlan());
  }

  Plan get(long id) {
    return requireNonNull(byId.get(id));
  }

  void hold(
      long id, Task task, List<String> nodeNames, List<List<Integer>> gpus, boolean borrowing) {
    Plan plan = new Plan(id, task, nodeNames.stream().map(nodes::get).toList(), gpus, borrowing);
    byId.put(id, plan);
    nextId = id + 1;
    task.plan = plan;
    jobs.clearReady(task);
    jobs.move(plan.job(), plan.job().width(), Stage.WAITING, Stage.HELD);
    for (Node node : plan.distinctNodes()) {
      node.holds.add(plan);
      plan.job().spread().add(node, plan.membersOn(node));
      node.account().move(plan.job().request(), plan.membersOn(node), null, Stage.HELD);
      nodes.refresh(node);
    }
  }

  void addVictim(Plan plan, Attempt victim) {
    plan.victims.add(victim);
    if (!plan.tookVictims) {
      plan.tookVictims = true;
      countWins(plan, 1);
    }
  }

  private static void countWins(Plan plan, int wins) {
    plan.task().wins += wins;
    plan.task().borrowingWins += plan.isBorrowing() ? wins : 0;
  }

  void removeVictim(Attempt attempt) {
    Plan plan = thatTook(attempt);
    if (plan != null) {
      plan.victims.remove(attempt);
    }
  }

  void settle(Plan plan, PlanResult result) {
    if (plan.tookVictims) {
      settled.merge(result, 1L, Long::sum);
    }
    release(plan);
  }

  /** Undoes the latest plan, which no driver has seen. */
  void withdraw(Plan plan) {
    countWins(plan, plan.tookVictims ? -1 : 0);
    nextId = plan.id();
    release(plan);
  }

  private void release(Plan plan) {
    byId.remove(plan.id());
    for (Node node : plan.distinctNodes()) {
      node.holds.remove(plan);
      nodes.countSpread(plan.job(), node, -plan.membersOn(node));
      node.account().move(plan.job().request(), plan.membersOn(node), Stage.HELD, null);
      nodes.refresh(node);
    }
    plan.task().plan = null;
    jobs.move(plan.job(), plan.job().width(), Stage.HELD, Stage.WAITING);
    jobs.setReady(plan.task());
  }
}
