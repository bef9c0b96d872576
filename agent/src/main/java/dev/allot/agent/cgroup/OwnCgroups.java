package dev.allot.agent.cgroup;

import dev.allot.agent.linux.KernelFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the directories of the cgroups that a process is in. */
public final class OwnCgroups {
  /** Stands for the hierarchy of version 2 among the controllers of version 1. */
  public static final String UNIFIED = "";

  private OwnCgroups() {}

  /** By controller. Each is looked up by itself, since each may have the process elsewhere. */
  public static Map<String, String> of(long pid) {
    return parse(
        KernelFile.read("/proc/" + pid + "/cgroup"), KernelFile.read("/proc/self/mountinfo"));
  }

  static Map<String, String> parse(String memberships, String mounts) {
    Map<String, Path> paths = new HashMap<>();
    for (String line : memberships.lines().toList()) {
      String[] fields = line.split(":", 3);
      for (String controller : fields[1].split(",", -1)) {
        paths.put(controller, Path.of(fields[2]));
      }
    }
    Map<String, String> directories = new HashMap<>();
    for (String line : mounts.lines().filter(it -> it.contains(" - cgroup")).toList()) {
      List<String> fields = KernelFile.words(line);
      // A container is often given only its own part of a hierarchy.
      Path part = Path.of(unescape(fields.get(3)));
      Path mountPoint = Path.of(unescape(fields.get(4)));
      String controllers = line.contains(" - cgroup2 ") ? UNIFIED : fields.getLast();
      for (String controller : controllers.split(",", -1)) {
        Path path = paths.get(controller);
        if (path != null && path.startsWith(part) && !path.startsWith("/..")) {
          directories.put(controller, mountPoint.resolve(part.relativize(path)).toString());
        }
      }
    }
    return directories;
  }

  private static String unescape(String field) {
    return field.replace("\\040", " ").replace("\\134", "\\");
  }
}
