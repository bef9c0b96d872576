package dev.allot.core.properties;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.explain.Blocker;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.properties.Model.Run;
import dev.allot.core.properties.Model.Work;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds each of the scheduler's decisions to the rules, at the moment at which it was made. */
final class Referee implements RandomCluster.Watcher {
  private static final double MOST_EXTRA_LOSS = 1.02;

  final Model model = new Model();
  final Map<Reason, Integer> reasonsSeen = new EnumMap<>(Reason.class);
  int plansPriced;
  int waitsProved;

  @Override
  public void committed(List<Event> events, Set<String> unreachable) {
    model.unreachable.clear();
    model.unreachable.addAll(unreachable);
    int seriesEnd = 0;
    boolean alone = false;
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      model.advanceTo(event.at());
      List<Event> rest = events.subList(i, events.size());
      if (event instanceof Event.Planned plan) {
        if (i >= seriesEnd) {
          List<Event> series =
              rest.stream()
                  .takeWhile(
                      next ->
                          next instanceof Event.Preempting
                              || (next instanceof Event.Planned other
                                  && other.job() == plan.job()
                                  && (model.jobs.get(plan.job()).spec.volumes().isEmpty()
                                      || other.nodes().equals(plan.nodes()))))
                  .toList();
          seriesEnd = i + series.size();
          alone = checkNoSpareVictim(plan, series) == 1;
        }
        checkPlan(
            plan,
            rest.stream()
                .skip(1)
                .takeWhile(Event.Preempting.class::isInstance)
                .map(Event.Preempting.class::cast)
                .toList(),
            alone);
      } else if (event instanceof Event.Started started) {
        checkGangStartsWhole(started, rest);
      } else if (event instanceof Event.Evicted eviction && eviction.reason() == Reason.DRAIN) {
        checkDrain(model.runs.get(eviction.attempt()));
      }
      model.apply(event);
      if (event instanceof Event.Started started) {
        checkNothingOvercommitted(model.runs.get(started.attempt()));
      }
    }
    checkGangsStopWhole();
  }

  /** Once the scheduler has nothing more to do, no waiting task may have a plan. */
  @Override
  public void settled(Scheduler scheduler, long now) {
    model.advanceTo(now);
    assertThat(model.runs.values())
        .as("attempts that outstay a drain")
        .allMatch(run -> run.stopping || model.drainBy.getOrDefault(run.node, Millis.NEVER) > now);
    assertThat(model.runs.values())
        .as("services on lost nodes")
        .noneMatch(run -> model.lost.contains(run.node) && run.job.spec.kind() == JobKind.SERVICE);
    for (Work job : model.jobs.values()) {
      job.readySince.entrySet().stream()
          .filter(task -> task.getValue() <= now && !job.isRevocable())
          .limit(2)
          .forEach(
              task -> {
                Rulebook rules = new Rulebook(model, job, task.getKey());
                if (rules.fits(1, Set.of())) {
                  checkWaitsForGoodReason(job, scheduler);
                } else if (rules.hasBudget()) {
                  BruteForce search = new BruteForce(model, job, rules);
                  if (search.isSmall()) {
                    assertThat(search.cheapest())
                        .as("a plan for task %d of %s", task.getKey(), job.spec)
                        .isEmpty();
                    waitsProved++;
                  }
                }
              });
    }
  }

  private void checkDrain(Run victim) {
    reasonsSeen.merge(Reason.DRAIN, 1, Integer::sum);
    JobSpec spec = victim.job.spec;
    if (!spec.gang() && model.drainBy.get(victim.node) > model.now) {
      assertThat(spec.kind()).isEqualTo(JobKind.SERVICE);
      long healthy =
          model.runsOf(victim.job).stream().filter(run -> run.healthy && !run.stopping).count();
      assertThat(
              !victim.healthy
                  || healthy > requireNonNullElse(spec.minAvailable(), spec.count() - 1))
          .as("min_available of %s", spec)
          .isTrue();
    }
  }

  private void checkWaitsForGoodReason(Work job, Scheduler scheduler) {
    boolean roomIsComingFree =
        model.runs.values().stream().anyMatch(run -> run.stopping && !run.stuck);
    if (!roomIsComingFree) {
      assertThat(scheduler.explain(model.now, job.id).orElseThrow().blockers())
          .as("why %s waits though it fits", job.spec)
          .hasAtLeastOneElementOfType(Blocker.Reserved.class);
    }
  }

  private void checkPlan(Event.Planned plan, List<Event.Preempting> notices, boolean alone) {
    Work claimant = model.jobs.get(plan.job());
    Rulebook rules = new Rulebook(model, claimant, plan.task());
    Map<Run, Reason> given = new LinkedHashMap<>();
    notices.forEach(notice -> given.put(model.runs.get(notice.attempt()), notice.reason()));
    Set<Run> gone = new HashSet<>();
    for (List<Run> victim : BruteForce.units(given.keySet())) {
      Reason reason = given.get(victim.getFirst());
      assertThat(victim).noneMatch(run -> run.stopping);
      assertThat(reason)
          .as("reason for %s in %s", victim.getFirst().id, plan)
          .isEqualTo(rules.reason(victim, gone, false));
      gone.addAll(victim);
      reasonsSeen.merge(reason, 1, Integer::sum);
    }

    assertThat(rules.hasBudget()).as("budget of %s", plan).isTrue();
    assertThat(plan.nodes())
        .hasSize(claimant.width())
        .allMatch(node -> model.admits(model.nodes.get(node), claimant))
        .allMatch(node -> model.keepsSpread(claimant, node, plan.nodes()));
    assertThat(rules.isWithinLimits(1, gone)).as("limits after %s", plan).isTrue();
    plan.nodes()
        .forEach(
            node ->
                assertThat(rules.slots(model.nodes.get(node), gone))
                    .as("room for %s", plan)
                    .isGreaterThanOrEqualTo(Collections.frequency(plan.nodes(), node)));

    BruteForce search = new BruteForce(model, claimant, rules);
    if (alone && search.isSmall() && !gone.isEmpty()) {
      BruteForce.Price paid = search.priceOf(gone);
      search
          .cheapest()
          .ifPresent(
              best -> {
                BruteForce.Price allowed =
                    new BruteForce.Price(
                        best.leavesOwnQueue(),
                        best.ranksBelow(),
                        best.lostWork() * MOST_EXTRA_LOSS);
                assertThat(BruteForce.Price.ORDER.compare(paid, allowed))
                    .as("%s costs %s, not %s", plan, paid, best)
                    .isNotPositive();
                plansPriced++;
              });
    }
  }

  /** Returns how many plans the job has in a row. */
  private int checkNoSpareVictim(Event.Planned first, List<Event> series) {
    int tasks = (int) series.stream().filter(Event.Planned.class::isInstance).count();
    List<Run> victims =
        series.stream()
            .filter(Event.Preempting.class::isInstance)
            .map(event -> model.runs.get(((Event.Preempting) event).attempt()))
            .toList();
    Rulebook rules = new Rulebook(model, model.jobs.get(first.job()), first.task());
    for (List<Run> victim : BruteForce.units(victims)) {
      Set<Run> others = new HashSet<>(victims);
      victim.forEach(others::remove);
      assertThat(rules.fits(tasks, others))
          .as("%s could be spared in %s", victim.getFirst().id, series)
          .isFalse();
    }

    return tasks;
  }

  private void checkNothingOvercommitted(Run started) {
    NodeSpec node = model.nodes.get(started.node);
    assertThat(model.admits(node, started.job)).as("%s admits %s", node, started.id).isTrue();
    assertThat(model.keepsSpread(started.job, started.node, List.of()))
        .as("spread of %s", started.id)
        .isTrue();
    assertThat(model.isOpen(started.job)).as("%s may start", started.id).isTrue();
    if (started.job.spec.maxRunning() > 0) {
      assertThat(model.runsOf(started.job)).hasSizeLessThanOrEqualTo(started.job.spec.maxRunning());
    }
    assertThat(model.hasVolumes(started.node, started.job, started.id.task()))
        .as("volumes of %s", started.id)
        .isTrue();
    assertThat(started.gpus)
        .doesNotHaveDuplicates()
        .hasSize((int) Math.ceilDiv(started.job.asks("gpu"), 1000));
    for (int device : started.gpus) {
      List<Work> sharing = model.devices(started.node, _ -> true, false).get(device);
      assertThat(Model.partsUsed(sharing))
          .as("GPU %d of %s", device, node)
          .isLessThanOrEqualTo(1000);
      assertThat(sharing).allMatch(job -> job.spec.user().equals(started.job.spec.user()));
    }
    for (String resource :
        started.job.isRevocable() ? Set.<String>of() : started.job.spec.resources().names()) {
      long capacity = node.resources().get(resource);
      assertThat(model.sumOfRuns(resource, run -> run.node.equals(node.name())))
          .as("%s on %s", resource, node)
          .isLessThanOrEqualTo(capacity);
      long staying =
          model.sumOfRuns(
              resource, run -> run.node.equals(node.name()) && (!run.stopping || run.stuck));
      assertThat(staying + model.heldOn(node.name(), resource))
          .as("held %s on %s", resource, node)
          .isLessThanOrEqualTo(capacity);
      for (String level : ModelTree.levels(started.job.spec.queue())) {
        assertThat(model.occupied(level, resource))
            .as("%s in %s", resource, level)
            .isLessThanOrEqualTo(model.tree.limit(level, resource));
      }
    }
  }

  private void checkGangStartsWhole(Event.Started started, List<Event> from) {
    Work job = model.jobs.get(started.attempt().job());
    if (job.spec.gang() && started.attempt().task() == 0) {
      assertThat(model.runs.values()).noneMatch(run -> run.job.equals(job));
      List<Event.Started> members =
          from.stream().limit(job.width()).map(Event.Started.class::cast).toList();
      assertThat(members.stream().map(Event.Started::attempt))
          .containsExactlyElementsOf(
              IntStream.range(0, job.width())
                  .mapToObj(task -> new AttemptId(job.id, task, started.attempt().attempt()))
                  .toList());
      if (job.spec.same() != null) {
        assertThat(
                members.stream()
                    .map(member -> model.nodes.get(member.node()).labels().get(job.spec.same()))
                    .distinct())
            .hasSize(1)
            .doesNotContainNull();
      }
    }
  }

  private void checkGangsStopWhole() {
    for (List<Run> unit : BruteForce.units(model.runs.values())) {
      Work job = unit.getFirst().job;
      if (unit.stream().anyMatch(run -> run.stopping)
          || (job.spec.gang() && job.setbacks.containsKey(0))) {
        assertThat(unit).as("members of %s", job.spec).allMatch(run -> run.stopping);
      }
    }
  }
}
