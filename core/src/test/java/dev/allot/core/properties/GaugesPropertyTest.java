package dev.allot.core.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.properties.Model.Run;
import dev.allot.core.properties.Model.Work;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** After every single event, recounts each queue's figures from the tasks and events themselves. */
class GaugesPropertyTest {
  @Test
  void everyFigureEqualsItsRecount() {
    RandomCluster.seeds(50).forEach(seed -> RandomCluster.run(seed, new Recount()));
  }

  private static final class Recount implements RandomCluster.Watcher {
    private final Model model = new Model();
    private final Scheduler follower = new Scheduler();
    private final Set<AttemptId> unclaimed = new HashSet<>();
    private final List<Map.Entry<JobSpec, Event.Ended>> endings = new ArrayList<>();

    @Override
    public void committed(List<Event> events, Set<String> unreachable) {
      for (Event event : events) {
        if (event instanceof Event.Ended ended) {
          endings.add(Map.entry(model.runs.get(ended.attempt()).job.spec, ended));
        } else if (event instanceof Event.Evicted eviction) {
          unclaimed.add(eviction.attempt());
        }
        model.apply(event);
        follower.replay(event);
        check(follower.figures(model.now));
      }
    }

    @Override
    public void settled(Scheduler scheduler, long now) {
      model.advanceTo(now);
      check(scheduler.figures(now));
    }

    private void check(Figures figures) {
      assertThat(figures.capacity()).isEqualTo(resources(model::capacity));
      assertThat(figures.nodes()).isEqualTo(model.nodes.size());
      assertThat(figures.queues().stream().skip(1).map(QueueFigures::path))
          .containsExactlyInAnyOrderElementsOf(model.tree.paths());
      for (String resource : Model.RESOURCES) {
        long capacity = model.capacity(resource);
        Map<String, Double> fair = model.fairShares(resource);
        Map<String, Double> steady = model.tree.shares(resource, capacity, _ -> capacity);
        for (QueueFigures queue : figures.queues()) {
          assertThat((double) queue.fairShare().get(resource))
              .isCloseTo(fair.get(queue.path()), within(0.51));
          assertThat((double) queue.steadyShare().get(resource))
              .isCloseTo(steady.get(queue.path()), within(0.51));
          checkQuotaAndAsks(queue, resource, figures);
        }
      }
      for (QueueFigures queue : figures.queues()) {
        assertThat(queue.now()).as(queue.path()).isEqualTo(gauges(queue.path()));
        checkCounters(queue);
      }
    }

    private void checkQuotaAndAsks(QueueFigures queue, String resource, Figures figures) {
      String path = queue.path();
      long guarantee = model.tree.guarantee(path, resource);
      long occupied = model.occupied(path, resource);
      assertThat(queue.guarantee().get(resource)).isEqualTo(guarantee);
      assertThat(queue.limit().getOrDefault(resource, Long.MAX_VALUE / 2))
          .isEqualTo(model.tree.limit(path, resource));

      List<QueueFigures> children =
          figures.queues().stream()
              .filter(child -> model.tree.children(path).contains(child.path()))
              .toList();
      long below =
          children.stream().mapToLong(child -> child.belowGuarantee().ask().get(resource)).sum();
      long own =
          path.equals(ModelTree.ROOT)
              ? 0
              : Math.min(guarantee, model.demand(path, resource)) - occupied;
      long whileTiming = queue.settings().guaranteeTimeout() == 0 ? Math.max(below, own) : below;
      assertThat(queue.belowGuarantee().ask().get(resource))
          .as("guarantee ask of %s", path)
          .isIn(Math.max(below, own), whileTiming);
      long fairBelow =
          children.stream().mapToLong(child -> child.belowFairShare().ask().get(resource)).sum();
      assertThat(queue.belowFairShare().ask().get(resource))
          .as("fair ask of %s", path)
          .isIn(fairBelow, Math.max(fairBelow, queue.fairShare().get(resource) - occupied));
    }

    private QueueFigures.Gauges gauges(String path) {
      List<Work> jobs =
          model.jobs.values().stream()
              .filter(job -> ModelTree.isWithin(job.spec.queue(), path))
              .toList();
      List<Run> everyRun =
          model.runs.values().stream().filter(run -> jobs.contains(run.job)).toList();
      List<Run> runs = everyRun.stream().filter(run -> !run.job.isRevocable()).toList();
      List<Work> waiting =
          jobs.stream()
              .flatMap(job -> Collections.nCopies(job.waitingMembers, job).stream())
              .toList();
      List<Work> running = everyRun.stream().map(run -> run.job).distinct().toList();
      Integer[] byAge = {0, 0, 0, 0};
      for (Work job : running) {
        long hours = (model.now - job.submittedAt) / Millis.HOUR;
        byAge[hours < 1 ? 0 : hours < 5 ? 1 : hours < 24 ? 2 : 3]++;
      }
      return new QueueFigures.Gauges(
          load(
              jobs.stream()
                  .flatMap(
                      job -> Collections.nCopies(job.deferred.size() * job.width(), job).stream())),
          load(waiting.stream().filter(job -> !job.isRevocable())),
          load(
              jobs.stream()
                  .flatMap(
                      job ->
                          Collections.nCopies(job.heldSince.size() * job.width(), job).stream())),
          load(runs.stream().map(run -> run.job)),
          load(runs.stream().filter(run -> run.stopping).map(run -> run.job)),
          load(runs.stream().filter(run -> run.victim).map(run -> run.job)),
          load(waiting.stream().filter(Work::isRevocable)),
          load(everyRun.stream().map(run -> run.job).filter(Work::isRevocable)),
          model.volumes.values().stream()
              .filter(volume -> ModelTree.isWithin(volume.queue(), path))
              .map(volume -> new QueueFigures.Load(1, Resources.of("disk", volume.bytes())))
              .reduce(QueueFigures.Load.NONE, QueueFigures.Load::plus),
          coveredWaiting(jobs.stream().filter(job -> !job.isRevocable()).toList()),
          jobs.size() - running.size(),
          running.size(),
          (int) jobs.stream().map(job -> job.spec.user()).distinct().count(),
          List.of(byAge));
    }

    /**
     * Lets each leaf's ready tasks start one by one, by rank and age, for as long as they are
     * covered.
     */
    private long coveredWaiting(List<Work> jobs) {
      long covered = 0;
      Map<String, Resources> countedByLeaf = new HashMap<>();
      for (Work job :
          jobs.stream()
              .sorted(Comparator.comparing((Work each) -> each.spec.rank()).reversed())
              .toList()) {
        String leaf = job.spec.queue();
        covered += isCovered(job, Resources.NONE) ? (long) job.heldSince.size() * job.width() : 0;
        for (long since : job.readySince.values()) {
          Resources with =
              countedByLeaf
                  .getOrDefault(leaf, Resources.NONE)
                  .plus(resources(name -> job.asks(name) * job.width()));
          if (since <= model.now && isCovered(job, with)) {
            countedByLeaf.put(leaf, with);
            covered += job.width();
          }
        }
      }
      return covered;
    }

    private boolean isCovered(Work job, Resources more) {
      Rulebook rules = new Rulebook(model, job, 0);
      return ModelTree.levels(job.spec.queue()).stream()
          .anyMatch(
              level ->
                  rules.covers(
                      level, job, name -> rules.use(level, name, Set.of(), job) + more.get(name)));
    }

    private void checkCounters(QueueFigures queue) {
      List<Map.Entry<JobSpec, Event.Ended>> own =
          endings.stream()
              .filter(each -> ModelTree.isWithin(each.getKey().queue(), queue.path()))
              .toList();
      QueueFigures.Counters total = queue.total();
      total
          .attemptsEnded()
          .forEach(
              (outcome, count) ->
                  assertThat(count)
                      .isEqualTo(
                          own.stream()
                              .filter(each -> each.getValue().outcome() == outcome)
                              .count()));
      assertThat(total.attemptsStarted())
          .isEqualTo(
              own.size() + queue.now().running().tasks() + queue.now().revocableRunning().tasks());
      assertThat(total.preemptions().stream().mapToLong(QueueFigures.Preemptions::attempts).sum())
          .isEqualTo(total.attemptsEnded().get(Outcome.PREEMPTED));
      double lostCoreSeconds = own.stream().mapToDouble(Recount::lostCoreSeconds).sum();
      assertThat(total.lostSuffered().get("cpu")).isCloseTo(lostCoreSeconds, within(1e-6));
      if (queue.path().equals(ModelTree.ROOT)) {
        double evicted =
            own.stream()
                .filter(each -> unclaimed.contains(each.getValue().attempt()))
                .mapToDouble(Recount::lostCoreSeconds)
                .sum();
        assertThat(total.lostCaused().get("cpu"))
            .isCloseTo(lostCoreSeconds - evicted, within(1e-6));
      }
    }

    private static double lostCoreSeconds(Map.Entry<JobSpec, Event.Ended> ending) {
      return ending.getKey().resources().get("cpu") / 1e6 * ending.getValue().lostMillis();
    }

    private static QueueFigures.Load load(Stream<Work> tasks) {
      return tasks
          .map(job -> new QueueFigures.Load(1, job.spec.resources()))
          .reduce(QueueFigures.Load.NONE, QueueFigures.Load::plus);
    }

    private static Resources resources(ToLongFunction<String> amount) {
      return new Resources(
          Model.RESOURCES.stream().collect(Collectors.toMap(name -> name, amount::applyAsLong)));
    }
  }
}
