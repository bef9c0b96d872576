package dev.allot.agent.linux;

import static dev.allot.agent.linux.KernelFile.field;
import static dev.allot.agent.linux.KernelFile.read;
import static dev.allot.agent.linux.KernelFile.words;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A process as /proc showed it.
 *
 * @param born clock ticks from boot to its start; with the pid, this names it for one boot
 * @param dead whether it only waits to be reaped
 * @param cpuMillis its own CPU time and that of the children that it has reaped
 */
public record ProcessInfo(
    int pid, int group, int session, long born, boolean dead, long cpuMillis) {
  private static final int MILLIS_PER_TICK = 10;
  private static final int SYS_PIDFD_SEND_SIGNAL = 424;
  private static final int SYS_PIDFD_OPEN = 434;

  public static @Nullable ProcessInfo of(int pid) {
    String stat = read("/proc/" + pid + "/stat");
    if (stat.isEmpty()) {
      return null;
    }
    // Counted from the state, because the name before it may hold spaces and brackets.
    List<String> fields = words(stat.substring(stat.lastIndexOf(')') + 1));
    return new ProcessInfo(
        pid,
        Integer.parseInt(fields.get(2)),
        Integer.parseInt(fields.get(3)),
        Long.parseLong(fields.get(19)),
        fields.get(0).equals("Z") && fields.get(17).equals("1"),
        MILLIS_PER_TICK * fields.subList(11, 15).stream().mapToLong(Long::parseLong).sum());
  }

  public static List<ProcessInfo> all() {
    List<ProcessInfo> all = new ArrayList<>();
    for (String name : list("/proc")) {
      ProcessInfo process = Character.isDigit(name.charAt(0)) ? of(Integer.parseInt(name)) : null;
      if (process != null) {
        all.add(process);
      }
    }
    return all;
  }

  /** The given processes, which the caller keeps from being reaped, and their descendants. */
  public static List<ProcessInfo> trees(Collection<Integer> roots) {
    List<ProcessInfo> found = new ArrayList<>();
    List<Integer> pids = new ArrayList<>(roots);
    for (int i = 0; i < pids.size(); i++) {
      ProcessInfo process = of(pids.get(i));
      if (process != null) {
        found.add(process);
        pids.addAll(process.children());
      }
    }
    return found;
  }

  public static String bootId() {
    return read("/proc/sys/kernel/random/boot_id").strip();
  }

  /** Its initial environment, a NUL before each variable; empty while it execs or exits. */
  public String environment() {
    String variables = read("/proc/" + pid + "/environ");
    return variables.isEmpty() ? "" : "\0" + variables;
  }

  /** The paths of its cgroups, one to a line. */
  public String cgroups() {
    return read("/proc/" + pid + "/cgroup");
  }

  /** Memory that no file backs. Pages that it shares with its parent or children count in full. */
  public long memoryBytes() {
    String status = read("/proc/" + pid + "/status");
    return 1024
        * (field(status, "RssAnon:") + field(status, "RssShmem:") + field(status, "VmSwap:"));
  }

  /** The same, but with its fair part of shared pages. The kernel walks all its pages for this. */
  public long memoryShareBytes() {
    String sums = read("/proc/" + pid + "/smaps_rollup");
    return sums.isEmpty()
        ? memoryBytes()
        : 1024 * (field(sums, "Pss_Anon:") + field(sums, "Pss_Shmem:") + field(sums, "SwapPss:"));
  }

  /** How long its present threads have waited for a processor, together. */
  public long waitedMillis() {
    long nanos = 0;
    for (String thread : list("/proc/" + pid + "/task")) {
      List<String> times = words(read("/proc/" + pid + "/task/" + thread + "/schedstat"));
      nanos += times.size() > 1 ? Long.parseLong(times.get(1)) : 0;
    }
    return nanos / 1_000_000;
  }

  /** Signals this very process, or nothing if it is gone, even if another has its pid by now. */
  public void signal(int signal) {
    int handle = Libc.SYSCALL.call(SYS_PIDFD_OPEN, pid, 0);
    if (handle >= 0) {
      if (stillExists()) {
        Libc.SYSCALL.call(SYS_PIDFD_SEND_SIGNAL, handle, signal, 0, 0);
      }
      Libc.CLOSE.call(handle);
    }
  }

  static boolean canListChildren(int pid) {
    return new File("/proc/" + pid + "/task/" + pid + "/children").exists();
  }

  static List<Integer> childrenOfThread(int pid, String thread) {
    List<Integer> children = new ArrayList<>();
    for (String child : words(read("/proc/" + pid + "/task/" + thread + "/children"))) {
      children.add(Integer.valueOf(child));
    }
    return children;
  }

  private List<Integer> children() {
    List<Integer> children = new ArrayList<>();
    for (String thread : list("/proc/" + pid + "/task")) {
      children.addAll(childrenOfThread(pid, thread));
    }
    return stillExists() ? children : List.of();
  }

  private boolean stillExists() {
    ProcessInfo present = of(pid);
    return present != null && present.born == born;
  }

  private static String[] list(String directory) {
    return Objects.requireNonNullElse(new File(directory).list(), new String[0]);
  }
}
