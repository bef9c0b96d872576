package dev.allot.agent.cgroup;

import static dev.allot.agent.linux.KernelFile.field;
import static dev.allot.agent.linux.KernelFile.number;
import static dev.allot.agent.linux.KernelFile.offer;
import static dev.allot.agent.linux.KernelFile.read;
import static dev.allot.agent.linux.KernelFile.write;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A directory in each controller's own hierarchy; controllers may share one. */
final class CgroupV1 implements Cgroup {
  static final List<String> CONTROLLERS = List.of("pids", "memory", "cpu", "cpuacct", "freezer");
  static final String DEVICES = "devices";

  private static final long SHARES_PER_CPU = 1024;
  private static final long LEAST_SHARES = 2;
  private static final long MOST_SHARES = 262_144;

  /** The kernel charges pages in batches, so a cgroup can be full a little below its limit. */
  private static final long BATCH_BYTES = 1 << 20;

  private final Map<String, String> directories;
  private final Members members;
  private long memoryLimit = Long.MAX_VALUE;

  /** {@code directories} are by controller. */
  CgroupV1(Map<String, String> directories) {
    this.directories = directories;
    members = new Members(directories.values().stream().distinct().toList());
  }

  @Override
  public Members members() {
    return members;
  }

  /** Moving one thread, unlike moving a process, takes no lock that all forks wait for. */
  @Override
  public List<String> entrances() {
    return members.directories().stream().map(directory -> directory + "/tasks").toList();
  }

  @Override
  public void limit(Limits limits) throws IOException {
    if (limits.memory() > 0) {
      memoryLimit = limits.memory();
      write(file("memory.limit_in_bytes"), memoryLimit);
      if (!offer(file("memory.memsw.limit_in_bytes"), memoryLimit)) {
        write(file("memory.swappiness"), 0);
      }
    }
    // A parent's choice to hang rather than kill is inherited.
    offer(file("memory.oom_control"), 0);
    long shares = limits.cpu() * SHARES_PER_CPU / 1000;
    write(file("cpu.shares"), Math.clamp(shares, LEAST_SHARES, MOST_SHARES));
    write(file("pids.max"), limits.processes());
    if (directories.containsKey(DEVICES)) {
      for (int minor : limits.deniedGpus()) {
        write(file("devices.deny"), "c " + Limits.NVIDIA_MAJOR + ":" + minor + " rwm");
      }
    }
  }

  @Override
  public boolean hasControllers() {
    return true;
  }

  @Override
  public void setIdle(boolean idle) {
    if (!offer(file("cpu.idle"), idle ? 1 : 0)) {
      offer(file("cpu.shares"), idle ? LEAST_SHARES : SHARES_PER_CPU);
    }
  }

  @Override
  public void setFrozen(boolean frozen) {
    offer(file("freezer.state"), frozen ? "FROZEN" : "THAWED");
  }

  @Override
  public long threads() {
    return number(file("pids.current"));
  }

  @Override
  public long cpuMillis() {
    return number(file("cpuacct.usage")) / 1_000_000;
  }

  @Override
  public Memory memory() {
    String stat = read(file("memory.stat"));
    long cache = field(stat, "total_active_file ") + field(stat, "total_inactive_file ");
    long used = number(file("memory.usage_in_bytes")) + field(stat, "total_swap ");
    return new Memory(Math.max(0, used - cache), cache, peak());
  }

  /**
   * This version does not say whose limit caused a kill. It was this one's if it was reached since
   * the last call; a task that merely filled it with cache earlier is not blamed.
   */
  @Override
  public Shortage shortage() {
    boolean killed = field(read(file("memory.oom_control")), "oom_kill ") > 0;
    long swapped = killed ? number(file("memory.memsw.max_usage_in_bytes")) : 0;
    boolean full = Math.max(peak(), swapped) >= memoryLimit - BATCH_BYTES;
    if (killed) {
      return full ? Shortage.OWN_LIMIT : Shortage.MACHINE;
    } else if (full && number(file("memory.usage_in_bytes")) < memoryLimit - BATCH_BYTES) {
      // Looked at again, since a kill just now would also have emptied it.
      if (field(read(file("memory.oom_control")), "oom_kill ") > 0) {
        return Shortage.OWN_LIMIT;
      }
      offer(file("memory.max_usage_in_bytes"), 0);
      offer(file("memory.memsw.max_usage_in_bytes"), 0);
    }
    return Shortage.NONE;
  }

  @Override
  public @Nullable Stalls stalls() {
    return null;
  }

  private long peak() {
    return number(file("memory.max_usage_in_bytes"));
  }

  private String file(String name) {
    return directories.get(name.substring(0, name.indexOf('.'))) + "/" + name;
  }
}
