package dev.allot.agent.supervisor;

import dev.allot.agent.cgroup.Cgroup;
import dev.allot.agent.cgroup.Limits;
import dev.allot.agent.linux.KernelFile;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds one task to its size.
 *
 * @param cgroup null if the node has none to give
 * @param namesMemory whether the memory limit is the job's own, rather than the node's size
 */
record Enclosure(@Nullable Cgroup cgroup, Limits limits, boolean revocable, boolean namesMemory) {
  private static final String OOM_PREFERENCE = "/proc/self/oom_score_adj";

  /** The cgroup, if the kernel enforces memory and CPU weight through it. */
  @Nullable Cgroup controlled() {
    return cgroup != null && cgroup.hasControllers() ? cgroup : null;
  }

  /** What its first process writes to enter. */
  Map<String, String> entry() {
    Map<String, String> writes = new LinkedHashMap<>();
    // When the machine runs out, revocable tasks go first, then those that reserved nothing.
    int preference = revocable ? 1000 : namesMemory ? 0 : 500;
    if (preference > 0 && preference > KernelFile.number(OOM_PREFERENCE)) {
      writes.put(OOM_PREFERENCE, Integer.toString(preference));
    }
    if (cgroup != null) {
      cgroup.entrances().forEach(file -> writes.put(file, "0"));
    }
    return writes;
  }

  boolean needsIdlePolicy() {
    return revocable && controlled() == null;
  }

  /** The weight falls only now, since the supervisor waits for a new process until its exec. */
  void entered(int leader) {
    Cgroup controlled = controlled();
    if (revocable && controlled != null) {
      controlled.setIdle(true);
    } else if (revocable) {
      // Where the kernel weighs each session by itself, the idle policy counts only within one.
      KernelFile.offer("/proc/" + leader + "/autogroup", 19);
    }
  }

  boolean isAmong(String cgroups) {
    return cgroup != null && cgroup.members().areAmong(cgroups);
  }

  boolean isOccupied() {
    Cgroup controlled = controlled();
    return controlled != null && controlled.threads() > 0;
  }

  /** A sentence for the task's owner. */
  String describe(Cgroup.Shortage shortage, long peak) {
    String cause =
        shortage == Cgroup.Shortage.OWN_LIMIT
            ? "out of memory"
            : "the kernel killed it when the machine ran out of memory";
    String limit =
        limits.memory() == 0
            ? "it had no limit"
            : "its limit was " + Corrections.bytes(limits.memory());
    return cause
        + ": "
        + limit
        + (namesMemory ? "" : ", since it named no memory,")
        + " and its peak was "
        + Corrections.bytes(peak);
  }

  void kill() {
    if (cgroup != null) {
      cgroup.members().kill();
      if (revocable) {
        // Giving memory back takes CPU time, and somebody may be waiting for it.
        cgroup.setIdle(false);
      }
    }
  }
}
