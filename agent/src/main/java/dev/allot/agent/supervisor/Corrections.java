package dev.allot.agent.supervisor;

import dev.allot.core.lending.Evictions;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Makes revocable tasks give way: freezes them for CPU, and evicts them for memory or load. It
 * needs neither the server nor the agent.
 */
final class Corrections {
  /** How long the other tiers must run freely before a thaw, and between evictions for a stall. */
  private static final long CALM_MILLIS = 3000;

  private final ToLongFunction<Task> unsavedMillis;
  private long frozenUntil;
  private long nextStallEviction;

  /** {@code unsavedMillis} is the time since a task's start or last checkpoint. */
  Corrections(ToLongFunction<Task> unsavedMillis) {
    this.unsavedMillis = unsavedMillis;
  }

  /** The part of some memory that tasks are not to fill. */
  static long headroom(long memory) {
    return Evictions.excess(memory, memory);
  }

  boolean isFreezing(long now) {
    return now < frozenUntil;
  }

  /** The tasks have just been measured. */
  void apply(Collection<Task> tasks, Request.Configure node, Host host, long now) {
    List<Task> lent = tasks.stream().filter(it -> it.isRevocable() && !it.isKilled()).toList();
    if (lent.isEmpty()) {
      return;
    }
    long used = 0;
    long comingFree = 0;
    double cpuStall = 0;
    double memoryStall = 0;
    for (Task task : tasks) {
      Meter meter = task.meter();
      used += task.isKilled() ? 0 : meter.memory();
      comingFree += task.isKilled() ? meter.memory() : 0;
      if (!task.isRevocable()) {
        cpuStall = Math.max(cpuStall, meter.cpuStall());
        memoryStall = Math.max(memoryStall, meter.memoryStall());
      }
    }
    long size = node.size().get(Resources.MEMORY);
    long excess = size == 0 ? 0 : Evictions.excess(size, used);
    long lacking = host.reserve() - host.available() - comingFree;
    double mostStall = node.thresholds().stall();
    String overload = host.overload();
    if (overload != null) {
      lent.forEach(task -> task.evict(overload));
    } else if (excess > 0 && excess >= lacking) {
      String why = "tasks used %s of the node's %s of memory".formatted(bytes(used), bytes(size));
      evict(lent, excess, node, why);
    } else if (lacking > 0) {
      String why =
          "the machine had %s of memory available, below the threshold of %s"
              .formatted(bytes(host.available()), bytes(host.reserve()));
      evict(lent, lacking, node, why);
    } else if (memoryStall > mostStall && now >= nextStallEviction) {
      nextStallEviction = now + CALM_MILLIS;
      String why =
          "a task of another tier waited for memory %d%% of the time"
              .formatted(Math.round(100 * memoryStall));
      evict(lent, 1, node, why);
    }
    if (cpuStall > (isFreezing(now) ? mostStall / 2 : mostStall)) {
      frozenUntil = now + CALM_MILLIS;
    }
    lent.forEach(task -> task.setFrozen(isFreezing(now)));
  }

  static String bytes(long amount) {
    return Units.format(Resources.MEMORY, amount);
  }

  private void evict(List<Task> lent, long needed, Request.Configure node, String why) {
    List<Victim> candidates =
        lent.stream().map(task -> new Victim(task, lostWork(task, node.size()))).toList();
    Evictions.choose(candidates, it -> it.task().meter().memory(), Victim::lostWork, needed)
        .forEach(victim -> victim.task().evict(why));
  }

  /** Dominant share times unsaved time. One that is being stopped anyway loses nothing. */
  private double lostWork(Task task, Resources size) {
    double share = 0;
    for (String name : size.names()) {
      share = Math.max(share, (double) task.resources().getOrDefault(name, 0L) / size.get(name));
    }
    return task.isStopping() ? 0 : share * unsavedMillis.applyAsLong(task);
  }

  private record Victim(Task task, double lostWork) {}
}
