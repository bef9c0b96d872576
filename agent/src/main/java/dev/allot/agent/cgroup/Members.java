package dev.allot.agent.cgroup;

import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The processes in a cgroup's directories, of either version, and in any that were made below. */
public record Members(List<String> directories) {
  private static final int READABLE_BY_ALL = 0b111_101_101;

  /** Whether a process with these {@link ProcessInfo#cgroups} is one. */
  public boolean areAmong(String cgroups) {
    String name = "/" + new File(directories.getFirst()).getName();
    return cgroups.contains(name + "\n") || cgroups.contains(name + "/");
  }

  /** Kills them all, frozen or not, and lets none fork meanwhile. */
  public void kill() {
    for (String directory : directories) {
      KernelFile.offer(directory + "/cgroup.kill", 1);
      KernelFile.offer(directory + "/pids.max", 0);
    }
    List<ProcessInfo> processes =
        pids().stream().map(ProcessInfo::of).filter(Objects::nonNull).toList();
    // A pid that is still listed cannot have passed to a stranger before it was looked at.
    Set<Integer> listed = pids();
    for (ProcessInfo process : processes) {
      if (listed.contains(process.pid())) {
        process.signal(Libc.SIGKILL);
      }
    }
    for (String directory : directories) {
      KernelFile.offer(directory + "/freezer.state", "THAWED");
    }
  }

  /** Returns whether all is gone, which the kernel allows only when no process is left. */
  public boolean remove() {
    boolean gone = true;
    for (String directory : directories) {
      File top = new File(directory);
      if (!top.delete()) {
        tree(top).reversed().forEach(File::delete);
        gone &= !top.exists();
      }
    }
    return gone;
  }

  void create() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      for (String directory : directories) {
        int result = Libc.MKDIR.call(Libc.text(arena, directory), READABLE_BY_ALL);
        if (result < 0) {
          throw new IOException("cannot make " + directory + ": " + Libc.describe(-result));
        }
      }
    }
  }

  private Set<Integer> pids() {
    Set<Integer> pids = new HashSet<>();
    for (String directory : directories) {
      for (File cgroup : tree(new File(directory))) {
        for (String pid : KernelFile.words(KernelFile.read(cgroup + "/cgroup.procs"))) {
          pids.add(Integer.valueOf(pid));
        }
      }
    }
    return pids;
  }

  /** Parents come before their children. */
  private static List<File> tree(File top) {
    List<File> all = new ArrayList<>(List.of(top));
    for (int i = 0; i < all.size(); i++) {
      File[] below = all.get(i).listFiles(File::isDirectory);
      all.addAll(below == null ? List.of() : List.of(below));
    }
    return all;
  }
}
