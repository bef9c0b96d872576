package dev.allot.agent.supervisor;

import dev.allot.agent.cgroup.Cgroup;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.api.isolation.Usage;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures one task, from its cgroup where it has one and from /proc otherwise. */
final class Meter {
  /** Rates are taken over at least this long, since CPU time may be counted in ticks of 10 ms. */
  private static final long WINDOW_MILLIS = 950;

  private static final long LONGEST_REPORT_GAP_MILLIS = 30_000;

  private final Enclosure enclosure;
  private final Supplier<List<ProcessInfo>> processes;
  private final long startedAt;
  private long sampledAt;
  private long windowStart;
  private long windowCpuMillis;
  private long cpuMillis;
  private long cpu;
  private long peakCpu;
  private long memory;
  private long peakMemory;
  private long reportAt;
  private Cgroup.@Nullable Stalls stalls;
  private double cpuStall;
  private double memoryStall;

  /** Times are the event loop's. */
  Meter(Enclosure enclosure, Supplier<List<ProcessInfo>> processes, long now) {
    this.enclosure = enclosure;
    this.processes = processes;
    startedAt = now;
    sampledAt = now;
    windowStart = now;
    reportAt = now + WINDOW_MILLIS;
  }

  /** Stalls can take a file for each thread, so they are read only when they matter. */
  void sample(long now, boolean withStalls) {
    Cgroup controlled = enclosure.controlled();
    List<ProcessInfo> present = controlled == null ? processes.get() : List.of();
    memory = controlled == null ? memoryOf(present) : controlled.memory().withoutCache();
    peakMemory = Math.max(peakMemory, memory);
    long elapsed = now - windowStart;
    if (elapsed >= WINDOW_MILLIS) {
      readCpu(now, present);
      cpu = 1000 * (cpuMillis - windowCpuMillis) / elapsed;
      peakCpu = Math.max(peakCpu, cpu);
      windowStart = now;
      windowCpuMillis = cpuMillis;
      takeStalls(withStalls ? readStalls() : null, elapsed);
    }
  }

  long cpu() {
    return cpu;
  }

  long memory() {
    return memory;
  }

  long peakMemory() {
    return peakMemory;
  }

  /** The part of the last window in which it waited for a processor. */
  double cpuStall() {
    return cpuStall;
  }

  /** Likewise for memory, unless its own limit may be to blame. */
  double memoryStall() {
    return memoryStall;
  }

  /** Without a memory controller, a sample above the limit is a shortage. */
  Cgroup.Shortage shortage() {
    Cgroup controlled = enclosure.controlled();
    long limit = enclosure.limits().memory();
    if (controlled == null) {
      return limit > 0 && memory > limit ? Cgroup.Shortage.OWN_LIMIT : Cgroup.Shortage.NONE;
    }
    Cgroup.Shortage shortage = controlled.shortage();
    if (shortage != Cgroup.Shortage.NONE) {
      // No sample will have caught the moment of the kill.
      long atKill = shortage == Cgroup.Shortage.OWN_LIMIT ? limit : kernelsPeak(controlled);
      peakMemory = Math.max(peakMemory, atKill);
    }
    return shortage;
  }

  /** Its use, if a report is due. A young task is reported more often than an old one. */
  @Nullable Usage report(long now) {
    if (now < reportAt) {
      return null;
    }
    reportAt = now + Math.clamp((now - startedAt) / 4, WINDOW_MILLIS, LONGEST_REPORT_GAP_MILLIS);
    return usage(cpu, memory);
  }

  void reportSoon() {
    reportAt = startedAt + WINDOW_MILLIS;
  }

  /** Null if it ended before anything could be measured. */
  @Nullable Usage finish(long now) {
    Cgroup controlled = enclosure.controlled();
    if (controlled != null) {
      peakMemory = Math.max(peakMemory, kernelsPeak(controlled));
    }
    if (enclosure.cgroup() != null) {
      readCpu(now, List.of());
    }
    return controlled == null && peakMemory == 0 ? null : usage(0, 0);
  }

  private static long kernelsPeak(Cgroup cgroup) {
    Cgroup.Memory now = cgroup.memory();
    return now.peak() - now.cache();
  }

  private Usage usage(long presentCpu, long presentMemory) {
    long mean = 1000 * cpuMillis / Math.max(1, sampledAt - startedAt);
    return new Usage(presentCpu, mean, Math.max(peakCpu, mean), presentMemory, peakMemory);
  }

  private void readCpu(long now, List<ProcessInfo> present) {
    Cgroup cgroup = enclosure.cgroup();
    long total =
        cgroup != null
            ? cgroup.cpuMillis()
            : present.stream().mapToLong(ProcessInfo::cpuMillis).sum();
    cpuMillis = Math.max(cpuMillis, total);
    sampledAt = now;
  }

  /** The quick sum counts shared pages once for each process, so it alone condemns nobody. */
  private long memoryOf(List<ProcessInfo> present) {
    long quick = present.stream().mapToLong(ProcessInfo::memoryBytes).sum();
    long limit = enclosure.limits().memory();
    return limit > 0 && quick > limit
        ? present.stream().mapToLong(ProcessInfo::memoryShareBytes).sum()
        : quick;
  }

  private Cgroup.Stalls readStalls() {
    Cgroup cgroup = enclosure.cgroup();
    Cgroup.Stalls counted = cgroup == null ? null : cgroup.stalls();
    if (counted != null) {
      return counted;
    }
    long waited = processes.get().stream().mapToLong(ProcessInfo::waitedMillis).sum();
    return new Cgroup.Stalls(waited / Math.ceilDiv(enclosure.limits().cpu(), 1000), 0);
  }

  private void takeStalls(Cgroup.@Nullable Stalls present, long elapsed) {
    cpuStall = 0;
    memoryStall = 0;
    if (present != null && stalls != null) {
      cpuStall = (double) (present.cpuMillis() - stalls.cpuMillis()) / elapsed;
      long stalled = present.memoryMillis() - stalls.memoryMillis();
      memoryStall = stalled > 0 && !isNearLimit() ? (double) stalled / elapsed : 0;
    }
    stalls = present;
  }

  private boolean isNearLimit() {
    Cgroup controlled = enclosure.controlled();
    long limit = enclosure.limits().memory();
    return controlled != null && limit > 0 && memory + controlled.memory().cache() > limit / 10 * 9;
  }
}
