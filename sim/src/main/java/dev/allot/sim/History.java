package dev.allot.sim;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.Preemption;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What has happened in a simulation so far, by job name. */
public final class History {
  private final Map<Long, JobSpec> specs = new HashMap<>();
  private final Map<String, Integer> running = new TreeMap<>();
  private final Map<String, Integer> preempted = new TreeMap<>();
  private final Map<String, Duration> started = new TreeMap<>();
  private final Map<String, String> rejected = new LinkedHashMap<>();
  private final Set<String> reasons = new TreeSet<>();
  private final Map<Long, Entry> plans = new LinkedHashMap<>();
  private final Map<AttemptId, Entry> planOfVictim = new HashMap<>();

  private static final class Entry {
    Preemption preemption;
    final Map<AttemptId, Preemption.Victim> victims = new LinkedHashMap<>();

    Entry(Preemption preemption) {
      this.preemption = preemption;
    }
  }

  /** Attempts that have room, stopping ones too. Jobs with none are left out. */
  public Map<String, Integer> running() {
    return Collections.unmodifiableMap(running);
  }

  /** Attempts that have ended as preempted. */
  public Map<String, Integer> preempted() {
    return Collections.unmodifiableMap(preempted);
  }

  /** Each job's first start. */
  public Map<String, Duration> started() {
    return Collections.unmodifiableMap(started);
  }

  /** The jobs that were refused, with why. */
  public Map<String, String> rejected() {
    return Collections.unmodifiableMap(rejected);
  }

  public Set<String> reasons() {
    return Collections.unmodifiableSet(reasons);
  }

  /** The plans that took victims, oldest first. */
  public List<Preemption> ledger() {
    return plans.values().stream()
        .filter(entry -> !entry.victims.isEmpty())
        .map(entry -> entry.preemption.withVictims(List.copyOf(entry.victims.values())))
        .toList();
  }

  String nameOf(long job) {
    return specOf(job).name();
  }

  /** Drops a finished job from all but the ledger. */
  void forget(long job) {
    started.remove(nameOf(job));
    preempted.remove(nameOf(job));
    specs.remove(job);
  }

  void reject(String job, String why) {
    rejected.put(job, why);
  }

  void add(Event event) {
    switch (event) {
      case Event.Submitted submitted -> specs.put(submitted.job(), submitted.spec());
      case Event.Started start -> {
        running.merge(nameOf(start.attempt().job()), 1, Integer::sum);
        started.putIfAbsent(nameOf(start.attempt().job()), Duration.ofMillis(start.at()));
      }
      case Event.Planned plan ->
          plans.put(
              plan.plan(),
              new Entry(Preemption.of(plan, nameOf(plan.job()), specOf(plan.job()), List.of())));
      case Event.Taken taken -> take(taken);
      case Event.PlanSettled settled -> {
        Entry entry = requireNonNull(plans.get(settled.plan()));
        entry.preemption = entry.preemption.settled(settled.result(), settled.at());
      }
      case Event.Ended ended -> end(ended);
      default -> {}
    }
  }

  private void take(Event.Taken taken) {
    if (taken instanceof Event.Evicted eviction) {
      plans.computeIfAbsent(eviction.plan(), _ -> new Entry(Preemption.of(eviction)));
    }
    long job = taken.attempt().job();
    Entry entry = requireNonNull(plans.get(taken.plan()));
    entry.victims.put(taken.attempt(), Preemption.Victim.of(taken, nameOf(job), specOf(job)));
    planOfVictim.put(taken.attempt(), entry);
    reasons.add(Json.name(taken.reason()));
  }

  private void end(Event.Ended ended) {
    String job = nameOf(ended.attempt().job());
    running.computeIfPresent(job, (_, count) -> count == 1 ? null : count - 1);
    if (ended.outcome() == Outcome.PREEMPTED) {
      preempted.merge(job, 1, Integer::sum);
    }
    Entry entry = planOfVictim.remove(ended.attempt());
    if (entry != null) {
      entry.victims.computeIfPresent(
          ended.attempt(),
          (_, victim) -> victim.ended(ended.outcome(), ended.endedAt(), ended.lostMillis()));
    }
  }

  private JobSpec specOf(long job) {
    return requireNonNull(specs.get(job));
  }
}
