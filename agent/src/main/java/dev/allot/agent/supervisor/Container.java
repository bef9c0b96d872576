package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.linux.ProcessInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One attempt's container. The task's first process is {@code podman run}, so the container starts
 * in the task's cgroup, writes to the task's own descriptors, and gives it its exit code.
 *
 * @param directory where Podman runs; only the task's account can enter it
 */
record Container(String name, ContainerPlan plan, Path directory) {
  static final String VARIABLES_FILE = "variables";

  static final String ID_FILE = "id";

  /** Podman's monitor makes it when the kernel has killed in the container for want of memory. */
  static final String OUT_OF_MEMORY_FILE = "oom";

  /**
   * Podman may drop a container whose monitor was killed without telling the runtime, which would
   * keep its state and its cgroups. Its first try also fails if it finds the container dead in
   * mid-kill. The script reads the id, since the file is the account's to change.
   */
  private static final String REMOVAL =
      """
      id=$(cat "$1" 2>/dev/null); runtime=$2; shift 2
      { "$@" || "$@" || { sleep 1; "$@"; }; } >/dev/null || exit
      [ -z "$id" ] || "$runtime" delete --force "$id" 2>/dev/null || true
      """;

  private static final Pattern FITS_A_LINE = Pattern.compile("[\\w.-]+=[^\r\n]*");
  private static final int LONGEST_LINE_BYTES = 60_000;
  private static final long LOOK_AGAIN_MILLIS = 25;

  /**
   * What {@link #VARIABLES_FILE} holds. No value may be on a command line, which anyone can read,
   * and in Podman's own environment a job's HOME or PATH would steer Podman.
   */
  static String variablesFile(List<String> environment) {
    return environment.stream()
        .filter(Container::fitsALine)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  Invocation run(Invocation task, List<PrivateMount> mounts, boolean onPty) {
    List<String> command = podman("run", "--rm", "--name=" + name, "--env-file=" + VARIABLES_FILE);
    command.add("--cidfile=" + directory.resolve(ID_FILE));
    command.addAll(plan.options());
    mounts.stream()
        .filter(mount -> mount.kind() == PrivateMount.Kind.DEVICE)
        .forEach(mount -> command.add("--device-cgroup-rule=b " + mount.deviceNumbers() + " rw"));
    command.addAll(
        onPty
            ? List.of("--interactive", "--tty", "--detach-keys=", "--log-driver=none")
            : List.of("--log-driver=passthrough"));
    List<String> environment = new ArrayList<>(plan.environment());
    for (String variable : task.environment()) {
      if (!fitsALine(variable) || variable.startsWith(Marker.NAME + "=")) {
        command.add("--env=" + Invocation.nameOf(variable));
        environment.add(variable);
      }
    }
    command.addAll(List.of("--", plan.image()));
    command.addAll(task.command());
    return new Invocation(command, directory.toString(), environment);
  }

  /** {@code variables} are added to the container's, and are no secrets. */
  Invocation exec(List<String> guest, List<String> variables, boolean onPty) {
    List<String> command = podman("exec", "--interactive", "--tty=" + onPty, "--detach-keys=");
    variables.forEach(variable -> command.add("--env=" + variable));
    command.addAll(List.of("--", name));
    command.addAll(guest);
    return new Invocation(command, directory.toString(), plan.environment());
  }

  Invocation removal() {
    String id = directory.resolve(ID_FILE).toString();
    List<String> command =
        new ArrayList<>(List.of("/bin/sh", "-c", REMOVAL, "sh", id, plan.runtime()));
    command.addAll(podman("rm", "--force", "--ignore", "--volumes", "--time=0", "--", name));
    return new Invocation(command, "/", plan.environment())
        .beside(command, List.of(Marker.NAME + "=" + Marker.NO_TASK));
  }

  boolean ranOutOfMemory() {
    return Files.exists(directory.resolve(OUT_OF_MEMORY_FILE));
  }

  /** Podman's monitors leave its session and keep none of its variables. */
  boolean isMonitoredBy(int pid) {
    return KernelFile.read("/proc/" + pid + "/cmdline").contains("\0" + name + "\0");
  }

  static boolean isInside(ProcessInfo process) {
    return pids(process).size() > 1;
  }

  /** The container's init among a task's processes, while it has a command to look after. */
  static Optional<ProcessInfo> init(List<ProcessInfo> processes) {
    return processes.stream()
        .filter(process -> pids(process).equals(List.of(Integer.toString(process.pid()), "1")))
        .filter(Container::hasLiveDescendants)
        .findFirst();
  }

  /**
   * Signals each process inside once, and returns whether there was any. Init would pass the signal
   * on a second time, and would take everything with it as soon as its own child died. So it is
   * left out, and held still until all the others have used their grace.
   */
  static boolean giveNotice(List<ProcessInfo> processes, int signal, EventLoop loop) {
    ProcessInfo init = init(processes).orElse(null);
    if (init == null) {
      return false;
    }
    init.signal(Libc.SIGSTOP);
    for (ProcessInfo process : processes) {
      if (process.pid() != init.pid() && isInside(process)) {
        process.signal(signal);
        process.signal(Libc.SIGCONT);
      }
    }
    releaseWhenAlone(init, loop);
    return true;
  }

  private static void releaseWhenAlone(ProcessInfo init, EventLoop loop) {
    if (hasLiveDescendants(init)) {
      loop.after(LOOK_AGAIN_MILLIS, () -> releaseWhenAlone(init, loop));
    } else {
      init.signal(Libc.SIGCONT);
    }
  }

  /** A process may move to init while its tree is being read, so a second look confirms a no. */
  private static boolean hasLiveDescendants(ProcessInfo init) {
    for (int look = 0; look < 2; look++) {
      if (ProcessInfo.trees(List.of(init.pid())).stream().skip(1).anyMatch(it -> !it.dead())) {
        return true;
      }
    }
    return false;
  }

  /** Its pid here, and then in each namespace further in. */
  private static List<String> pids(ProcessInfo process) {
    return KernelFile.read("/proc/" + process.pid() + "/status")
        .lines()
        .filter(line -> line.startsWith("NSpid:"))
        .flatMap(line -> KernelFile.words(line).stream().skip(1))
        .toList();
  }

  private static boolean fitsALine(String variable) {
    return variable.getBytes(UTF_8).length < LONGEST_LINE_BYTES
        && FITS_A_LINE.matcher(variable).matches();
  }

  private List<String> podman(String... arguments) {
    List<String> command = new ArrayList<>(plan.podman());
    command.addAll(List.of(arguments));
    return command;
  }
}
