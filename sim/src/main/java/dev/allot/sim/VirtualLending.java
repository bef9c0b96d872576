package dev.allot.sim;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Tier;
import dev.allot.core.lending.Estimator;
import dev.allot.core.lending.Evictions;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Stands in for the agents' estimators and QoS controllers, from each job's stated use. Use changes
 * in steps here, so nothing is smoothed.
 */
final class VirtualLending {
  private final Scheduler scheduler;
  private final VirtualTasks tasks;
  private final Map<String, Resources> sizes = new HashMap<>();
  private final Map<String, Resources> uses = new HashMap<>();
  private final SequencedSet<String> changed = new LinkedHashSet<>();

  VirtualLending(Scenario scenario, Scheduler scheduler, VirtualTasks tasks) {
    this.scheduler = scheduler;
    this.tasks = tasks;
    if (scenario.submissions().stream().anyMatch(job -> job.spec().tier() == Tier.REVOCABLE)) {
      scenario.submissions().forEach(job -> uses.put(job.spec().name(), job.uses()));
      for (NodeSpec node : scenario.nodes()) {
        sizes.put(node.name(), node.resources());
        changed.add(node.name());
      }
    }
  }

  boolean isDue() {
    return !changed.isEmpty();
  }

  void note(Event event) {
    if (event instanceof Event.OfAttempt about && sizes.containsKey(about.node())) {
      changed.add(about.node());
    }
  }

  void setUses(Map<String, Resources> byJob) {
    uses.putAll(byJob);
    changed.addAll(new TreeSet<>(sizes.keySet()));
  }

  void correct(long now) {
    while (isDue()) {
      String node = changed.removeFirst();
      Resources size = requireNonNull(sizes.get(node));
      List<VirtualProcess> all = tasks.on(node);
      List<VirtualProcess> revocable =
          new ArrayList<>(all.stream().filter(VirtualProcess::isRevocable).toList());
      Resources byOthers = useOf(all.stream().filter(process -> !process.isRevocable()));
      scheduler.setLendable(node, Estimator.lendable(size, byOthers));
      evict(revocable, size.get(Resources.MEMORY), useOf(all.stream()).get(Resources.MEMORY), now);
      freeze(revocable, size.get(Resources.CPU) - byOthers.get(Resources.CPU), now);
    }
  }

  private void evict(List<VirtualProcess> revocable, long size, long used, long now) {
    ToLongFunction<VirtualProcess> memory = process -> useOf(process).get(Resources.MEMORY);
    ToDoubleFunction<VirtualProcess> lostWork =
        process -> (double) process.unsavedWork(now) * memory.applyAsLong(process);
    for (VirtualProcess victim :
        Evictions.choose(revocable, memory, lostWork, Evictions.excess(size, used))) {
      String measurement =
          "tasks used %s of the node's %s memory"
              .formatted(
                  Units.format(Resources.MEMORY, used), Units.format(Resources.MEMORY, size));
      scheduler.attemptEnded(
          now, victim.id, new Exit(VirtualProcess.KILLED, false, now, "", measurement));
      revocable.remove(victim);
    }
  }

  /** The earliest jobs run for as long as the CPU that the other tiers leave will hold them. */
  private void freeze(List<VirtualProcess> revocable, long spareCpu, long now) {
    long left = spareCpu;
    for (VirtualProcess process : revocable) {
      long cpu = useOf(process).get(Resources.CPU);
      boolean runs = cpu <= left || process.isSignalled();
      left -= runs ? cpu : 0;
      tasks.setFrozen(process, !runs, now);
    }
  }

  private Resources useOf(VirtualProcess process) {
    return requireNonNull(uses.get(process.job.spec().name()));
  }

  private Resources useOf(Stream<VirtualProcess> processes) {
    return processes.map(this::useOf).reduce(Resources.NONE, Resources::plus);
  }
}
