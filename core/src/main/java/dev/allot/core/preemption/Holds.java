package dev.allot.core.preemption;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Plan;
import dev.allot.core.cluster.Stage;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Standing;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import dev.allot.core.placement.NodeChooser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Carries plans out: gives notice, holds the room, and starts the claimant or drops the hold. */
public final class Holds {
  private final Cluster cluster;
  private final Journal journal;
  private final NodeChooser chooser;

  public Holds(Cluster cluster, Journal journal, NodeChooser chooser) {
    this.cluster = cluster;
    this.journal = journal;
    this.chooser = chooser;
  }

  void make(Claim claim, List<Claim.Taken> victims, List<Standing> standings) {
    long now = cluster.now();
    long plan = cluster.plans().nextId();
    journal.record(
        new Event.Planned(
            now,
            plan,
            claim.job().id(),
            claim.task(),
            claim.nodes().stream().map(Node::name).toList(),
            gpusFor(claim, victims),
            claim.borrowing(),
            standings));
    for (Claim.Taken victim : victims) {
      for (Attempt member : victim.task().attempts()) {
        journal.record(
            new Event.Preempting(
                now,
                member.id(),
                member.node().name(),
                member.job().killTimeFrom(now),
                plan,
                victim.reason(),
                claim.job().id(),
                claim.task()));
      }
    }
  }

  /** Starts the claimants whose room is free, and then those for which other room has come free. */
  public void startClaimants() {
    if (cluster.plans().isEmpty()) {
      return;
    }
    List<Plan> plans = new ArrayList<>(cluster.plans().all());
    plans.removeIf(plan -> plan.tookVictims() && plan.victims().isEmpty() && startInPlace(plan));
    plans.removeIf(this::startInPlace);
    Set<Job> fitsNowhere = new HashSet<>();
    for (Plan plan : plans) {
      List<Node> elsewhere =
          plan.job().pins() != null || fitsNowhere.contains(plan.job()) || !limitsHaveRoom(plan)
              ? List.of()
              : chooser.choose(plan.job(), NodeChooser.Allowance.ANY);
      if (elsewhere.isEmpty()) {
        fitsNowhere.add(plan.job());
      } else {
        start(plan, PlanResult.STARTED_ELSEWHERE, elsewhere);
      }
    }
  }

  public void drop(Plan plan, PlanResult result) {
    journal.record(
        new Event.PlanSettled(
            cluster.now(), plan.id(), plan.job().id(), plan.task().index(), result));
  }

  /** Drops the holds of a job's tasks from the given number on. */
  public void dropAll(Job job, int firstTask, PlanResult result) {
    if (job.members(Stage.HELD) > 0) {
      cluster.plans().all().stream()
          .filter(plan -> plan.job().equals(job) && plan.task().index() >= firstTask)
          .forEach(plan -> drop(plan, result));
    }
  }

  /**
   * Drops, newest first, the holds that a smaller node, a lower limit or a stuck task has undone.
   */
  public void dropUnusable(PlanResult result) {
    for (Plan plan : cluster.plans().all().reversed()) {
      if (!isUsable(plan)) {
        drop(plan, result);
      }
    }
  }

  /**
   * Holds the victims' own devices first, then idle ones, and last those that others are leaving.
   */
  private static List<List<Integer>> gpusFor(Claim claim, List<Claim.Taken> victims) {
    if (!Gpus.areAskedBy(claim.job())) {
      return Collections.nCopies(claim.nodes().size(), List.of());
    }
    Set<Attempt> leaving =
        victims.stream()
            .flatMap(victim -> victim.task().attempts().stream())
            .collect(Collectors.toSet());
    Map<Node, Gpus> once = new HashMap<>();
    List<List<Integer>> held = new ArrayList<>();
    for (Node node : claim.nodes()) {
      Set<Integer> vacated =
          node.attempts().stream()
              .filter(leaving::contains)
              .flatMap(victim -> victim.gpus().stream())
              .collect(Collectors.toSet());
      held.add(
          once.computeIfAbsent(node, _ -> Gpus.onceGone(node, leaving))
              .take(
                  claim.job(),
                  Comparator.comparingInt(
                      device ->
                          vacated.contains(device) ? 0 : node.gpus().isIdle(device) ? 1 : 2)));
    }
    return held;
  }

  private boolean startInPlace(Plan plan) {
    boolean ready =
        limitsHaveRoom(plan)
            && plan.distinctNodes().stream()
                .allMatch(node -> node.isReachable() && node.isReadyFor(plan));
    if (ready) {
      start(plan, PlanResult.STARTED, plan.nodes());
    }
    return ready;
  }

  private void start(Plan plan, PlanResult result, List<Node> nodes) {
    drop(plan, result);
    journal.start(plan.job(), plan.task().index(), nodes);
  }

  private static boolean limitsHaveRoom(Plan plan) {
    return Fit.limitsOn(plan.job()).stream()
        .allMatch(
            limit ->
                limit.queue().account().occupied(limit.dimension())
                        + plan.job().taskRequest().get(limit.dimension())
                    <= limit.amount());
  }

  private static boolean isUsable(Plan plan) {
    Job job = plan.job();
    for (Node node : plan.distinctNodes()) {
      boolean overcommitted =
          IntStream.range(0, job.request().size())
              .anyMatch(
                  d ->
                      job.request().get(d) > 0
                          && node.account().committed(d) > node.capacity().get(d));
      if (overcommitted
          || !Gpus.stillHold(plan, node)
          || !Misfit.matches(job, node)
          || job.spread().leftOn(node) < 0) {
        return false;
      }
    }
    return Domains.split(job, plan.nodes()).size() == 1
        && Fit.limitsOn(job).stream()
            .allMatch(
                limit -> limit.queue().account().committed(limit.dimension()) <= limit.amount());
  }
}
