package dev.allot.agent.supervisor;

import dev.allot.agent.cgroup.Cgroup;
import dev.allot.agent.cgroup.Cgroups;
import dev.allot.agent.cgroup.Limits;
import dev.allot.agent.cgroup.Members;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.linux.Spawner;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.resource.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes each task's enclosure and sees that it goes. A file records where cgroups are made, so that
 * the next supervisor finds those of a killed one even if it starts in another cgroup.
 */
final class Enclosures {
  private static final long FIRST_RETRY_MILLIS = 5;
  private static final long LONGEST_RETRY_MILLIS = 5000;
  private static final long PROCESSES_PER_CPU = 4096;

  /** A task that names no CPU weighs as much as a tenth of one. */
  private static final long UNNAMED_CPU = 100;

  private final EventLoop loop;
  private final Path record;
  private final String prefix;
  private final Set<String> parents = new TreeSet<>();
  private final Set<Members> doomed = new HashSet<>();
  private final long mostProcesses =
      Math.min(
              KernelFile.number("/proc/sys/kernel/pid_max"),
              KernelFile.number("/proc/sys/kernel/threads-max"))
          / 2;
  private @Nullable Cgroups cgroups;
  private long nodeMemory;

  Enclosures(DataDirectory data, Membership node, EventLoop loop) throws IOException {
    this.loop = loop;
    record = data.root().resolve("cgroups");
    prefix = "allot-" + node.identity().substring(0, 13) + "-";
    Map<String, List<String>> leftByName = new HashMap<>();
    for (String parent : Files.exists(record) ? Files.readAllLines(record) : List.<String>of()) {
      for (String name : Objects.requireNonNullElse(new File(parent).list(), new String[0])) {
        if (name.startsWith(prefix)) {
          parents.add(parent);
          leftByName.computeIfAbsent(name, _ -> new ArrayList<>()).add(parent + "/" + name);
        }
      }
    }
    leftByName.values().forEach(left -> destroy(new Members(left), FIRST_RETRY_MILLIS));
  }

  /** Applies to the tasks that start from now on. Returns what an operator should know, if any. */
  String configure(Request.Configure settings) {
    nodeMemory = settings.size().get(Resources.MEMORY);
    if (!settings.cgroups()) {
      cgroups = null;
    } else if (cgroups == null) {
      Cgroups found = Cgroups.find(Set.of(settings.agent(), ProcessHandle.current().pid()));
      try {
        if (found != null) {
          remember(found.parents());
          probe(found);
        }
        cgroups = found;
      } catch (IOException e) {
        return "Tasks get no cgroups, and their memory is only watched: " + e.getMessage();
      }
    }
    return "";
  }

  Isolation isolation() {
    return cgroups == null ? Isolation.WATCHED : cgroups.isolation();
  }

  /** Whether every cgroup that is no longer needed is gone. */
  boolean areTidy() {
    return doomed.isEmpty();
  }

  /** Whether an earlier supervisor's cgroup for the attempt still has processes. */
  boolean lingers(Entry entry) {
    String ending = "/" + prefix + DataDirectory.name(entry.attempt());
    return doomed.stream().anyMatch(members -> members.directories().getFirst().endsWith(ending));
  }

  Enclosure open(Request.Start start) throws Spawner.Failure {
    long cpu = start.resources().getOrDefault(Resources.CPU, UNNAMED_CPU);
    long memory = start.resources().getOrDefault(Resources.MEMORY, 0L);
    boolean revocable = start.terms().revocable();
    // A revocable task that alone outgrows the node must fail, not be evicted and start again.
    long unnamed = revocable ? nodeMemory - 2 * Corrections.headroom(nodeMemory) : nodeMemory;
    Limits limits =
        new Limits(
            cpu,
            memory > 0 ? memory : unnamed,
            Math.min(PROCESSES_PER_CPU * Math.ceilDiv(cpu, 1000), mostProcesses),
            start.terms().deniedGpus());
    String name = prefix + DataDirectory.name(start.attempt());
    try {
      Cgroup cgroup = cgroups == null ? null : cgroups.create(name, limits);
      return new Enclosure(cgroup, limits, revocable, memory > 0);
    } catch (IOException e) {
      String why = String.valueOf(e.getMessage());
      throw canMakeCgroups()
          ? new Spawner.Failure(Spawner.Failure.CANNOT_RUN, why)
          : Spawner.Failure.ofNode(why);
    }
  }

  void close(@Nullable Cgroup cgroup) {
    if (cgroup != null) {
      destroy(cgroup.members(), FIRST_RETRY_MILLIS);
    }
  }

  /**
   * For one that is empty. It goes once the exit is reported, while the server refills the slot.
   */
  void closeSoon(@Nullable Cgroup cgroup) {
    if (cgroup != null) {
      doomed.add(cgroup.members());
      loop.nextTurn(() -> close(cgroup));
    }
  }

  /** If a plain cgroup can be made, it was the job's own limits that the kernel refused. */
  private boolean canMakeCgroups() {
    try {
      probe(Objects.requireNonNull(cgroups));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void probe(Cgroups where) throws IOException {
    close(where.create(prefix + "probe", new Limits(UNNAMED_CPU, 1 << 30, 1, List.of())));
  }

  private void destroy(Members members, long retryMillis) {
    if (members.remove()) {
      doomed.remove(members);
    } else {
      doomed.add(members);
      members.kill();
      long next = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
      loop.after(retryMillis, () -> destroy(members, next));
    }
  }

  /** Writes only what differs, so that a full disk does not cost a restarted node its cgroups. */
  private void remember(List<String> more) throws IOException {
    parents.addAll(more);
    if (!Files.exists(record) || !Files.readAllLines(record).containsAll(parents)) {
      Files.write(record, parents);
    }
  }
}
