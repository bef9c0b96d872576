package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Children;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.ProcessInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows which task each adopted process came from. Whatever outlives a leader descends from one of
 * them, so a task whose leader is gone has ended when it has no orphans.
 *
 * <p>An orphan is known by its cgroup, its session or the marker in its environment. One with none
 * belongs to the last of the tasks that are old enough to have started it.
 */
final class Orphans {
  /** How long an empty environment is put down to an exec or an exit being under way. */
  private static final long DOUBT_MILLIS = 100;

  private final Children children;
  private final EventLoop loop;
  private final Collection<Task> running;
  private final Map<Integer, Task> owners = new HashMap<>();
  private final Map<Integer, Long> doubtedSince = new HashMap<>();

  /** {@code running} is a live view. */
  Orphans(Children children, EventLoop loop, Collection<Task> running) {
    this.children = children;
    this.loop = loop;
    this.running = running;
  }

  /** The task's orphans as of now, in a new set. */
  Set<Integer> of(Task task) {
    Set<Integer> found = new HashSet<>();
    for (int pid : children.adopted()) {
      if (task.equals(owners.computeIfAbsent(pid, this::findOwner))) {
        found.add(pid);
      }
    }
    return found;
  }

  /** Whether looking again in a moment may find an owner for some orphan. */
  boolean inDoubt() {
    long recently = loop.now() - DOUBT_MILLIS;
    for (long since : doubtedSince.values()) {
      if (since > recently) {
        return true;
      }
    }
    return false;
  }

  void reaped(int pid) {
    owners.remove(pid);
    doubtedSince.remove(pid);
  }

  private @Nullable Task findOwner(int pid) {
    ProcessInfo orphan = ProcessInfo.of(pid);
    if (orphan == null) {
      return null;
    }
    String environment = orphan.environment();
    String marker = Marker.in(environment);
    if (marker.equals(Marker.NO_TASK)) {
      return null;
    }
    List<Task> candidates =
        running.stream().filter(it -> it.leader().born() <= orphan.born()).toList();
    String cgroups = orphan.cgroups();
    candidates = narrow(candidates, it -> it.enclosure().isAmong(cgroups));
    candidates = narrow(candidates, it -> it.marker().equals(marker));
    candidates =
        narrow(
            candidates,
            it -> it.origin().container() != null && it.origin().container().isMonitoredBy(pid));
    candidates = narrow(candidates, it -> it.hasSession(orphan.session()));
    if (candidates.size() == 1) {
      doubtedSince.remove(pid);
      return candidates.getFirst();
    } else if (environment.isEmpty()) {
      doubtedSince.putIfAbsent(pid, loop.now());
    }
    return null;
  }

  private static List<Task> narrow(List<Task> candidates, Predicate<Task> clue) {
    List<Task> fitting = candidates.stream().filter(clue).toList();
    return fitting.isEmpty() ? candidates : fitting;
  }
}
