package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Kills the attempts that an earlier supervisor left running. Their output has nowhere to go and
 * their exit codes cannot be had, and they must be gone before they are reported and run again.
 */
final class Strays {
  private static final long FIRST_WAIT_MILLIS = 10;
  private static final long LONGEST_WAIT_MILLIS = 5000;

  private final EventLoop loop;
  private final Predicate<Entry> lingers;
  private final Consumer<Entry> onGone;
  private final String boot = ProcessInfo.bootId();
  private final Map<String, Entry> byMarker = new HashMap<>();

  /** Markers by process, for leaders and for those that are dying and show no environment. */
  private final Map<String, String> proven = new HashMap<>();

  /** {@code lingers} tells whether an attempt's cgroup still has processes. */
  Strays(Journal journal, EventLoop loop, Predicate<Entry> lingers, Consumer<Entry> onGone) {
    this.lingers = lingers;
    this.loop = loop;
    this.onGone = onGone;
    for (Entry entry : journal.entries()) {
      if (entry.exit() == null) {
        String marker = Marker.of(journal.membership(), entry.attempt());
        byMarker.put(marker, entry);
        proven.put(key(entry.leader(), entry.birth()), marker);
      }
    }
    if (!byMarker.isEmpty()) {
      loop.after(0, () -> sweep(FIRST_WAIT_MILLIS));
    }
  }

  boolean isEmpty() {
    return byMarker.isEmpty();
  }

  private void sweep(long waitMillis) {
    List<ProcessInfo> all = ProcessInfo.all();
    // A pid may have been reused, so a session counts only if one of its members is proven.
    Map<Integer, String> markerBySession = new HashMap<>();
    for (ProcessInfo process : all) {
      String marker = markerOf(process);
      if (byMarker.containsKey(marker)) {
        markerBySession.put(process.session(), marker);
      }
    }
    Set<String> alive = new HashSet<>();
    for (ProcessInfo process : all) {
      String marker = markerBySession.get(process.session());
      if (marker != null && !process.dead()) {
        process.signal(Libc.SIGKILL);
        proven.put(key(process.pid(), Entry.birth(boot, process.born())), marker);
        alive.add(marker);
      }
    }
    for (String marker : List.copyOf(byMarker.keySet())) {
      Entry entry = byMarker.get(marker);
      if (entry != null && !alive.contains(marker) && !lingers.test(entry)) {
        byMarker.remove(marker);
        onGone.accept(entry);
      }
    }
    if (!byMarker.isEmpty()) {
      loop.after(waitMillis, () -> sweep(Math.min(2 * waitMillis, LONGEST_WAIT_MILLIS)));
    }
  }

  private String markerOf(ProcessInfo process) {
    String marker = proven.get(key(process.pid(), Entry.birth(boot, process.born())));
    return marker != null ? marker : Marker.in(process.environment());
  }

  private static String key(int pid, String birth) {
    return pid + " " + birth;
  }
}
