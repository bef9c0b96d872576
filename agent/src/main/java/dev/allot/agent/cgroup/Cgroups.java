package dev.allot.agent.cgroup;

import dev.allot.agent.linux.KernelFile;
import dev.allot.api.isolation.Isolation;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The place where this process can make cgroups. */
public final class Cgroups {
  /** Where the agent and its supervisor go in version 2, which keeps processes out of parents. */
  static final String AGENT_LEAF = "allot-agent";

  private final Map<String, String> parents;
  private final Isolation isolation;

  private Cgroups(Map<String, String> parents, Isolation isolation) {
    this.parents = parents;
    this.isolation = isolation;
  }

  /**
   * The best that is to be had below this process's own cgroups, or null.
   *
   * @param movable the processes that may be moved out of the way
   */
  public static @Nullable Cgroups find(Set<Long> movable) {
    Map<String, String> own = new HashMap<>(OwnCgroups.of(ProcessHandle.current().pid()));
    own.values().removeIf(directory -> !isWritable(directory));
    String unified = own.remove(OwnCgroups.UNIFIED);
    if (own.keySet().containsAll(CgroupV1.CONTROLLERS)) {
      own.keySet()
          .removeIf(it -> !CgroupV1.CONTROLLERS.contains(it) && !it.equals(CgroupV1.DEVICES));
      return new Cgroups(own, Isolation.CGROUP_V1);
    } else if (unified == null) {
      return null;
    }
    File directory = new File(unified);
    boolean movedBefore =
        directory.getName().equals(AGENT_LEAF) && isWritable(directory.getParent());
    String parent = movedBefore ? directory.getParent() : unified;
    return new Cgroups(
        Map.of(OwnCgroups.UNIFIED, parent),
        enableControllers(parent, movable) ? Isolation.CGROUP_V2 : Isolation.WATCHED);
  }

  public Isolation isolation() {
    return isolation;
  }

  public List<String> parents() {
    return parents.values().stream().distinct().sorted().toList();
  }

  public Cgroup create(String name, Limits limits) throws IOException {
    Map<String, String> directories = new HashMap<>(parents);
    directories.replaceAll((_, parent) -> parent + "/" + name);
    if (limits.deniedGpus().isEmpty()) {
      directories.remove(CgroupV1.DEVICES);
    }
    String unified = directories.get(OwnCgroups.UNIFIED);
    Cgroup cgroup =
        unified == null
            ? new CgroupV1(directories)
            : new CgroupV2(unified, isolation == Isolation.CGROUP_V2);
    try {
      cgroup.members().create();
      cgroup.limit(limits);
    } catch (IOException e) {
      cgroup.members().remove();
      throw e;
    }
    return cgroup;
  }

  private static boolean isWritable(String directory) {
    return new File(directory).canWrite() && new File(directory, "cgroup.procs").canWrite();
  }

  private static boolean enableControllers(String parent, Set<Long> movable) {
    if (!words(parent + "/cgroup.controllers").containsAll(CgroupV2.CONTROLLERS)) {
      return false;
    }
    boolean isTopmost = !new File(parent, "cgroup.type").exists();
    List<String> inTheWay = isTopmost ? List.of() : words(parent + "/cgroup.procs");
    if (!inTheWay.stream().allMatch(pid -> movable.contains(Long.valueOf(pid)))) {
      return false;
    }
    for (String pid : inTheWay) {
      File leaf = new File(parent, AGENT_LEAF);
      leaf.mkdir();
      KernelFile.offer(leaf + "/cgroup.procs", pid);
    }
    return KernelFile.offer(
        parent + "/cgroup.subtree_control", "+" + String.join(" +", CgroupV2.CONTROLLERS));
  }

  private static List<String> words(String file) {
    return KernelFile.words(KernelFile.read(file));
  }
}
