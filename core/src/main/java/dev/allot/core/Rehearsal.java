package dev.allot.core;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.explain.Explanation;
import dev.allot.core.job.Admission;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.lifecycle.Dependencies;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.Volume;
import dev.allot.core.view.DryRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Tries a command on a copy of the scheduler. The copy's clock runs on through the timeouts ahead,
 * no task ends by itself, and one that is told to stop exits at once.
 */
public final class Rehearsal {
  private static final long HORIZON = Millis.HOUR;
  private static final int MOST_PASSES = 200;

  private final Snapshot snapshot;
  private final Map<String, Resources> lendableByReachableNode;
  private final long start;

  Rehearsal(Snapshot snapshot, Map<String, Resources> lendableByReachableNode) {
    this.snapshot = snapshot;
    this.lendableByReachableNode = lendableByReachableNode;
    this.start = snapshot.state().at();
  }

  /** Where a job's tasks would start, and who would be preempted for them. */
  public DryRun submit(JobSpec spec) {
    return submit(spec, Dependencies.PastJobs.NONE);
  }

  public DryRun submit(JobSpec spec, Dependencies.PastJobs past) {
    Run run = new Run();
    Admission admission = run.scheduler.submit(start, spec, past);
    long job = admission.job();
    run.makeVolumes(spec);
    BooleanSupplier placed =
        () -> run.scheduler.job(job).map(view -> view.tasks().pending() == 0).orElse(true);
    run.until(start, placed);
    Explanation explanation =
        placed.getAsBoolean() ? null : run.scheduler.explain(start, job).orElse(null);
    run.until(start + HORIZON, placed);

    Map<Map.Entry<String, Long>, Integer> tasks = new LinkedHashMap<>();
    for (Event.Started started : run.starts) {
      if (started.attempt().job() == job && started.attempt().attempt() == 1) {
        tasks.merge(Map.entry(started.node(), started.at() - start), 1, Integer::sum);
      }
    }
    return new DryRun(
        tasks.entrySet().stream()
            .map(
                each ->
                    new DryRun.Placement(
                        each.getKey().getKey(), each.getValue(), each.getKey().getValue()))
            .toList(),
        run.victims.stream().filter(victim -> victim.forJob() == job).toList(),
        admission.warnings(),
        explanation);
  }

  /** Who would be preempted under a new queue tree, and would not be under the present one. */
  public DryRun configure(QueueConfig config, boolean force) {
    Run changed = new Run();
    List<String> warnings = changed.scheduler.configure(start, config, force);
    changed.until(start + HORIZON, () -> false);
    if (!changed.victims.isEmpty()) {
      Run unchanged = new Run();
      unchanged.until(start + HORIZON, () -> false);
      Map<AttemptId, Long> anyway =
          unchanged.victims.stream()
              .collect(Collectors.toMap(DryRun.Victim::attempt, DryRun.Victim::after));
      changed.victims.removeIf(
          victim -> anyway.getOrDefault(victim.attempt(), Millis.NEVER) <= victim.after());
    }
    return new DryRun(List.of(), changed.victims, warnings, null);
  }

  private final class Run {
    final Scheduler scheduler = Scheduler.restore(snapshot);
    final List<Event.Started> starts = new ArrayList<>();
    final List<DryRun.Victim> victims = new ArrayList<>();
    private final Map<AttemptId, Event.Preempting> notices = new HashMap<>();
    private final Map<Long, JobSpec> specs = new HashMap<>();
    private final List<AttemptId> leaving = new ArrayList<>();

    Run() {

      snapshot.state().jobs().forEach(job -> specs.put(job.id(), job.spec()));
      lendableByReachableNode.forEach(
          (node, lendable) -> {
            scheduler.setReachable(node, true);
            scheduler.setLendable(node, lendable);
          });
      leaving.addAll(scheduler.stoppingOnReachableNodes());
    }

    void until(long end, BooleanSupplier done) {
      for (int pass = 0;
          pass < MOST_PASSES && scheduler.nextWake() <= end && !done.getAsBoolean();
          pass++) {
        long now = Math.max(start, scheduler.nextWake());
        scheduler.schedule(now);
        scheduler.drainEvents().forEach(this::observe);
        leaving.forEach(
            attempt -> scheduler.attemptEnded(now, attempt, new Exit(null, true, now, "")));
        leaving.clear();
        scheduler.drainEvents().forEach(this::observe);
      }
    }

    /** Takes it that each new volume is made at once, on the best node for the job. */
    void makeVolumes(JobSpec spec) {
      for (String name :
          spec.volumes().stream().flatMap(use -> use.names(spec.count()).stream()).toList()) {
        if (snapshot.state().volumes().stream().noneMatch(known -> known.name().equals(name))) {
          scheduler.nodesFor(name).stream()
              .findFirst()
              .ifPresent(node -> scheduler.updateVolume(start, name, node, Volume.State.READY, ""));
        }
      }
    }

    private void observe(Event event) {
      switch (event) {
        case Event.Submitted submitted -> specs.put(submitted.job(), submitted.spec());
        case Event.Started started -> starts.add(started);
        case Event.Stopping stopping -> leaving.add(stopping.attempt());
        case Event.Evicted evicted -> leaving.add(evicted.attempt());
        case Event.Preempting notice -> {
          notices.put(notice.attempt(), notice);
          leaving.add(notice.attempt());
        }
        case Event.Ended ended when notices.containsKey(ended.attempt()) ->
            victims.add(victim(requireNonNull(notices.get(ended.attempt())), ended));
        default -> {}
      }
    }

    private DryRun.Victim victim(Event.Preempting notice, Event.Ended ended) {
      JobSpec spec = requireNonNull(specs.get(notice.attempt().job()));
      return new DryRun.Victim(
          notice.attempt(),
          spec.name(),
          spec.queue(),
          notice.node(),
          notice.reason(),
          notice.forJob(),
          requireNonNull(specs.get(notice.forJob())).name(),
          ResourceSeconds.of(requireNonNull(spec.resources()), ended.lostMillis()),
          notice.at() - start);
    }
  }
}
