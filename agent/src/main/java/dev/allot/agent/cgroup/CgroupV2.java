package dev.allot.agent.cgroup;

import static dev.allot.agent.linux.KernelFile.field;
import static dev.allot.agent.linux.KernelFile.number;
import static dev.allot.agent.linux.KernelFile.offer;
import static dev.allot.agent.linux.KernelFile.read;
import static dev.allot.agent.linux.KernelFile.write;

import dev.allot.agent.linux.Account;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A directory in the unified hierarchy. */
final class CgroupV2 implements Cgroup {
  static final List<String> CONTROLLERS = List.of("memory", "cpu", "pids");

  private static final long WEIGHT_PER_CPU = 100;
  private static final long MOST_WEIGHT = 10_000;

  private final String directory;
  private final boolean hasControllers;
  private final Members members;

  CgroupV2(String directory, boolean hasControllers) {
    this.directory = directory;
    this.hasControllers = hasControllers;
    members = new Members(List.of(directory));
  }

  @Override
  public Members members() {
    return members;
  }

  @Override
  public List<String> entrances() {
    return List.of(file("cgroup.procs"));
  }

  @Override
  public void limit(Limits limits) throws IOException {
    if (hasControllers) {
      if (limits.memory() > 0) {
        write(file("memory.max"), limits.memory());
        offer(file("memory.swap.max"), 0);
      }
      write(file("memory.oom.group"), 1);
      write(file("cpu.weight"), Math.clamp(limits.cpu() * WEIGHT_PER_CPU / 1000, 1, MOST_WEIGHT));
      write(file("pids.max"), limits.processes());
    }
    if (!limits.deniedGpus().isEmpty() && Account.isRoot()) {
      DeviceFilter.deny(directory, Limits.NVIDIA_MAJOR, limits.deniedGpus());
    }
  }

  @Override
  public boolean hasControllers() {
    return hasControllers;
  }

  @Override
  public void setIdle(boolean idle) {
    if (!offer(file("cpu.idle"), idle ? 1 : 0)) {
      offer(file("cpu.weight"), idle ? 1 : WEIGHT_PER_CPU);
    }
  }

  @Override
  public void setFrozen(boolean frozen) {
    offer(file("cgroup.freeze"), frozen ? 1 : 0);
  }

  @Override
  public long threads() {
    return number(file("pids.current"));
  }

  @Override
  public long cpuMillis() {
    return field(read(file("cpu.stat")), "usage_usec ") / 1000;
  }

  @Override
  public Memory memory() {
    String stat = read(file("memory.stat"));
    long cache =
        field(stat, "active_file ")
            + field(stat, "inactive_file ")
            + field(stat, "slab_reclaimable ");
    long used = number(file("memory.current"));
    return new Memory(Math.max(0, used - cache), cache, number(file("memory.peak")));
  }

  @Override
  public Shortage shortage() {
    String events = hasControllers ? read(file("memory.events")) : "";
    if (field(events, "oom_kill ") == 0) {
      return Shortage.NONE;
    }
    return field(events, "oom ") > 0 ? Shortage.OWN_LIMIT : Shortage.MACHINE;
  }

  @Override
  public @Nullable Stalls stalls() {
    String cpu = read(file("cpu.pressure"));
    return cpu.isEmpty() ? null : new Stalls(total(cpu), total(read(file("memory.pressure"))));
  }

  /** The first line is {@code some avg10=0.00 avg60=0.00 avg300=0.00 total=MICROSECONDS}. */
  private static long total(String pressure) {
    return field(pressure.replace(' ', '\n'), "total=") / 1000;
  }

  private String file(String name) {
    return directory + "/" + name;
  }
}
