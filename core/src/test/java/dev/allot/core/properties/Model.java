package dev.allot.core.properties;

import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.storage.Volume;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The cluster as its events describe it, kept in plain lists. It shares no logic with the
 * scheduler, so that each can check the other.
 */
final class Model {
  static final List<String> RESOURCES = List.of("cpu", "memory", "gpu");

  /** An attempt. */
  static final class Run {
    final AttemptId id;
    final Work job;
    final String node;
    final List<Integer> gpus;
    final long startedAt;
    long savedAt;
    boolean stopping;
    boolean victim;
    boolean stuck;
    boolean healthy;

    Run(Event.Started event, Work job) {
      this.id = event.attempt();
      this.job = job;
      this.node = event.node();
      this.gpus = event.gpus();
      this.startedAt = event.at();
      this.savedAt = event.at();
    }
  }

  /** A job. Its maps are by task, which for a gang is always 0. */
  static final class Work {
    final long id;

    final long submittedAt;
    final TreeMap<Integer, Long> readySince = new TreeMap<>();
    final Map<Integer, Integer> wins = new HashMap<>();
    final Map<Integer, Integer> borrowingWins = new HashMap<>();
    final Map<Integer, Integer> failures = new HashMap<>();
    final Map<Integer, Outcome> setbacks = new HashMap<>();
    final Map<Integer, Long> heldSince = new HashMap<>();
    final TreeSet<Integer> deferred = new TreeSet<>();
    JobSpec spec;
    int waitingMembers;

    Work(Event.Submitted event) {
      id = event.job();
      spec = event.spec();
      submittedAt = event.at();
      IntStream.range(0, spec.count() / width()).forEach(deferred::add);
    }

    boolean isRevocable() {
      return spec.tier() == Tier.REVOCABLE;
    }

    int width() {
      return spec.gang() ? spec.count() : 1;
    }

    long asks(String resource) {
      return spec.resources().get(resource);
    }

    int taskOf(AttemptId attempt) {
      return spec.gang() ? 0 : attempt.task();
    }
  }

  final Map<String, NodeSpec> nodes = new LinkedHashMap<>();
  final Map<Long, Work> jobs = new LinkedHashMap<>();
  final Map<AttemptId, Run> runs = new LinkedHashMap<>();
  final Map<Long, Event.Planned> holds = new LinkedHashMap<>();
  final Map<String, Volume> volumes = new HashMap<>();
  final Set<String> unreachable = new HashSet<>();
  final Set<String> cordoned = new HashSet<>();
  final Map<String, Long> drainBy = new HashMap<>();
  final Set<String> lost = new HashSet<>();
  private final Set<Long> plansWithVictims = new HashSet<>();
  ModelTree tree = new ModelTree(QueueConfig.INITIAL);
  long now;

  void advanceTo(long time) {
    now = time;
    jobs.values().forEach(this::lineUp);
  }

  void apply(Event event) {
    advanceTo(event.at());
    switch (event) {
      case Event.QueuesChanged changed -> {
        tree = new ModelTree(changed.config());
        jobs.values().forEach(job -> job.wins.clear());
        jobs.values().forEach(job -> job.borrowingWins.clear());
      }
      case Event.NodeJoined joined -> nodes.put(joined.node().name(), joined.node());
      case Event.NodeRemoved removed -> {
        nodes.remove(removed.node());
        lost.remove(removed.node());
        resume(removed.node());
      }
      case Event.NodeCordoned cordon -> {
        cordoned.add(cordon.node());
        drainBy.compute(cordon.node(), (_, _) -> cordon.drainBy());
      }
      case Event.NodeResumed resumed -> resume(resumed.node());
      case Event.NodeLost silent -> lost.add(silent.node());
      case Event.NodeReturned back -> lost.remove(back.node());
      case Event.Restored _ -> {}
      case Event.HoldChanged changed -> amend(changed, spec -> spec.hold(changed.hold()));
      case Event.PriorityChanged changed ->
          amend(changed, spec -> spec.priority(changed.priority()));
      case Event.Scaled scaled -> scale(scaled);
      case Event.HealthChanged changed -> runs.get(changed.attempt()).healthy = changed.healthy();
      case Event.Submitted submitted -> jobs.put(submitted.job(), new Work(submitted));
      case Event.CancelRequested cancel -> {
        jobs.get(cancel.job()).readySince.clear();
        jobs.get(cancel.job()).deferred.clear();
        jobs.get(cancel.job()).waitingMembers = 0;
      }
      case Event.JobEnded ended -> jobs.remove(ended.job());
      case Event.Started started -> {
        Work job = jobs.get(started.attempt().job());
        job.readySince.remove(job.taskOf(started.attempt()));
        job.waitingMembers--;
        runs.put(started.attempt(), new Run(started, job));
      }
      case Event.Checkpointed saved -> runs.get(saved.attempt()).savedAt = saved.savedAt();
      case Event.Planned plan -> {
        Work job = jobs.get(plan.job());
        job.heldSince.put(plan.task(), job.readySince.remove(plan.task()));
        job.waitingMembers -= job.width();
        holds.put(plan.plan(), plan);
      }
      case Event.PlanSettled settled -> {
        Work job = jobs.get(holds.remove(settled.plan()).job());
        job.readySince.put(settled.task(), job.heldSince.remove(settled.task()));
        job.waitingMembers += job.width();
      }
      case Event.Preempting notice -> preempt(notice);
      case Event.Stopping stop -> runs.get(stop.attempt()).stopping = true;
      case Event.Evicted evicted -> {
        runs.get(evicted.attempt()).stopping = true;
        runs.get(evicted.attempt()).victim = true;
      }
      case Event.VolumeChanged changed -> volumes.put(changed.volume().name(), changed.volume());
      case Event.VolumeRemoved removed -> volumes.remove(removed.name());
      case Event.Stuck stuck -> runs.get(stuck.attempt()).stuck = true;
      case Event.Ended ended -> end(ended);
    }
    advanceTo(now);
  }

  boolean isOpen(Work job) {
    return !job.spec.hold()
        && job.spec.after().stream().noneMatch(after -> jobs.containsKey(after.job()));
  }

  private void lineUp(Work job) {
    for (int task : List.copyOf(job.readySince.keySet())) {
      if (!isOpen(job) && job.readySince.get(task) <= now) {
        job.readySince.remove(task);
        job.waitingMembers -= job.width();
        job.deferred.add(task);
      }
    }
    while (isOpen(job)
        && !job.deferred.isEmpty()
        && (job.spec.maxRunning() == 0
            || job.waitingMembers + job.heldSince.size() + runsOf(job).size()
                < job.spec.maxRunning())) {
      job.readySince.put(job.deferred.removeFirst(), now);
      job.waitingMembers += job.width();
    }
  }

  List<Run> runsOf(Work job) {
    return runs.values().stream().filter(run -> run.job.equals(job)).toList();
  }

  private void resume(String node) {
    cordoned.remove(node);
    drainBy.remove(node);
  }

  private void amend(Event.OfJob event, UnaryOperator<JobSpec.Builder> change) {
    Work job = jobs.get(event.job());
    job.spec = change.apply(job.spec.toBuilder()).build();
  }

  private void scale(Event.Scaled scaled) {
    Work job = jobs.get(scaled.job());
    IntStream.range(job.spec.count(), scaled.count())
        .filter(task -> runsOf(job).stream().noneMatch(run -> run.id.task() == task))
        .forEach(job.deferred::add);
    job.waitingMembers -= job.readySince.tailMap(scaled.count()).size();
    job.readySince.tailMap(scaled.count()).clear();
    job.deferred.tailSet(scaled.count()).clear();
    amend(scaled, spec -> spec.count(scaled.count()));
  }

  /** Whether a job may use a node at all: by its labels, its state and whom it is dedicated to. */
  boolean admits(NodeSpec node, Work job) {
    List<String> owners =
        tree.dedications().entrySet().stream()
            .filter(each -> meets(node, each.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    return !unreachable.contains(node.name())
        && !cordoned.contains(node.name())
        && meets(node, job.spec.constraints())
        && (owners.isEmpty()
            || owners.stream().anyMatch(owner -> ModelTree.isWithin(job.spec.queue(), owner)));
  }

  private static boolean meets(NodeSpec node, Constraints constraints) {
    return constraints.byLabel().entrySet().stream()
        .allMatch(
            each -> {
              String value = node.labels().getOrDefault(each.getKey(), "");
              Constraints.Rule rule = each.getValue();
              return (rule.oneOf().isEmpty() || rule.oneOf().contains(value))
                  && !rule.not().contains(value)
                  && (rule.atMost() == 0 || !value.isEmpty());
            });
  }

  /**
   * Whether a job's attempts and holds, and these more, keep its bounds for the values of one node.
   */
  boolean keepsSpread(Work job, String node, List<String> more) {
    List<String> placed = new ArrayList<>(more);
    runsOf(job).forEach(run -> placed.add(run.node));
    holds.values().stream()
        .filter(hold -> hold.job() == job.id)
        .forEach(hold -> placed.addAll(hold.nodes()));
    return job.spec.constraints().byLabel().entrySet().stream()
        .filter(each -> each.getValue().atMost() > 0)
        .allMatch(
            each ->
                placed.stream()
                        .filter(
                            other ->
                                Objects.equals(
                                    nodes.get(other).labels().get(each.getKey()),
                                    nodes.get(node).labels().get(each.getKey())))
                        .count()
                    <= each.getValue().atMost());
  }

  private void preempt(Event.Preempting notice) {
    runs.get(notice.attempt()).stopping = true;
    runs.get(notice.attempt()).victim = true;
    if (plansWithVictims.add(notice.plan())) {
      Work claimant = jobs.get(notice.forJob());
      claimant.wins.merge(notice.forTask(), 1, Integer::sum);
      claimant.borrowingWins.merge(
          notice.forTask(), holds.get(notice.plan()).borrowing() ? 1 : 0, Integer::sum);
    }
  }

  private void end(Event.Ended ended) {
    Work job = runs.remove(ended.attempt()).job;
    int task = job.taskOf(ended.attempt());
    if (ended.outcome() != Outcome.FINISHED) {
      job.setbacks.putIfAbsent(task, ended.outcome());
    }
    if (ended.sequel() == Sequel.RETIRED) {
      job.setbacks.remove(task);
    } else if (ended.sequel() == Sequel.REQUEUE || ended.sequel() == Sequel.RETRY) {
      long backoff =
          ended.sequel() == Sequel.RETRY
              ? job.spec.retryBackoff() << (job.failures.merge(task, 1, Integer::sum) - 1)
              : 0;
      job.readySince.put(task, now + backoff);
      job.waitingMembers += job.width();
      if (job.setbacks.remove(task) != Outcome.PREEMPTED) {
        job.wins.remove(task);
        job.borrowingWins.remove(task);
      }
    }
  }

  /** Whether the volumes of a task, or of a member of a gang, are all ready on a node. */
  boolean hasVolumes(String node, Work job, int task) {
    return job.spec.volumes().stream()
        .map(use -> volumes.get(use.nameFor(task)))
        .allMatch(volume -> volume.state() == Volume.State.READY && node.equals(volume.node()));
  }

  long capacity(String resource) {
    return nodes.values().stream().mapToLong(node -> node.resources().get(resource)).sum();
  }

  /** Like every sum here, it leaves revocable tasks out. */
  long sumOfRuns(String resource, Predicate<Run> which) {
    long sum = 0;
    for (Run run : runs.values()) {
      sum += !run.job.isRevocable() && which.test(run) ? run.job.asks(resource) : 0;
    }
    return sum;
  }

  long sumOfHolds(String resource, Predicate<Work> which) {
    long sum = 0;
    for (Event.Planned hold : holds.values()) {
      Work job = jobs.get(hold.job());
      sum += which.test(job) ? job.asks(resource) * job.width() : 0;
    }
    return sum;
  }

  long heldOn(String node, String resource) {
    return holds.values().stream()
        .mapToLong(
            hold -> jobs.get(hold.job()).asks(resource) * Collections.frequency(hold.nodes(), node))
        .sum();
  }

  /**
   * For each of a node's GPUs, the jobs that have a part of it: once for each attempt or held
   * member.
   */
  List<List<Work>> devices(String node, Predicate<Run> which, boolean withHolds) {
    List<List<Work>> devices = new ArrayList<>();
    for (int device = 0; device < nodes.get(node).resources().get("gpu") / 1000; device++) {
      List<Work> users = new ArrayList<>();
      for (Run run : runs.values()) {
        if (run.node.equals(node) && run.gpus.contains(device) && which.test(run)) {
          users.add(run.job);
        }
      }
      for (Event.Planned hold : holds.values()) {
        for (int member = 0; withHolds && member < hold.nodes().size(); member++) {
          if (hold.nodes().get(member).equals(node) && hold.gpus().get(member).contains(device)) {
            users.add(jobs.get(hold.job()));
          }
        }
      }
      devices.add(users);
    }
    return devices;
  }

  static long partsUsed(List<Work> onDevice) {
    return onDevice.stream().mapToLong(job -> Math.min(1000, job.asks("gpu"))).sum();
  }

  long occupied(String level, String resource) {
    return sumOfRuns(resource, run -> ModelTree.isWithin(run.job.spec.queue(), level));
  }

  long demand(String level, String resource) {
    Predicate<Work> within =
        job -> !job.isRevocable() && ModelTree.isWithin(job.spec.queue(), level);
    long waiting =
        jobs.values().stream()
            .filter(within)
            .mapToLong(job -> job.waitingMembers * job.asks(resource))
            .sum();
    return waiting + sumOfHolds(resource, within) + occupied(level, resource);
  }

  /** By path, for one resource. */
  Map<String, Double> fairShares(String resource) {
    return tree.shares(resource, capacity(resource), leaf -> demand(leaf, resource));
  }
}
