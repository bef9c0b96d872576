package dev.allot.agent.cgroup;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's control group. */
public sealed interface Cgroup permits CgroupV1, CgroupV2 {
  /** In bytes. {@code peak} includes the cache of files, and is 0 if the kernel keeps none. */
  record Memory(long withoutCache, long cache, long peak) {}

  /** Whether the kernel has killed a process in it for want of memory, and whose want that was. */
  enum Shortage {
    NONE,
    OWN_LIMIT,
    MACHINE
  }

  /** For how long at least one of its threads has waited, in all. */
  record Stalls(long cpuMillis, long memoryMillis) {}

  Members members();

  /** The files to which a process with one thread writes 0 to move in. */
  List<String> entrances();

  void limit(Limits limits) throws IOException;

  /** Whether it has the controllers for memory and CPU. Without them it only groups processes. */
  boolean hasControllers();

  /** Gives it only the CPU time that nothing else wants, or else a plain weight. */
  void setIdle(boolean idle);

  void setFrozen(boolean frozen);

  long cpuMillis();

  /** Only for one that {@link #hasControllers}. */
  Memory memory();

  /** Likewise. Those that are exiting count until they are reaped. */
  long threads();

  Shortage shortage();

  /** Null where the kernel does not count them. */
  @Nullable Stalls stalls();
}
