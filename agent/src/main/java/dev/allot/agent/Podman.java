package dev.allot.agent;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.supervisor.ContainerPlan;
import dev.allot.agent.supervisor.Terms;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The node's Podman, and the options that make a container behave like any other task. */
public final class Podman {
  /** The agent's variables that tell Podman where its configuration, storage and network are. */
  private static final Pattern SETTING =
      Pattern.compile(
          "HOME|TMPDIR|XDG_\\w+|CONTAINERS_\\w+|REGISTRY_AUTH_FILE|(?i:(https?|no)_proxy)");

  private static final List<String> ALWAYS =
      List.of(
          "--quiet",
          "--init",
          "--entrypoint=",
          // The supervisor signals the processes itself.
          "--sig-proxy=false",
          // Root inside is the account that runs Podman, whatever user the image names.
          "--user=0:0",
          // Members of a gang meet at their nodes' addresses, and through shared memory.
          "--network=host",
          "--ipc=host",
          "--http-proxy=false",
          "--security-opt=label=disable");

  private final String program;

  private Podman(String program) {
    this.program = program;
  }

  /** The one on the agent's PATH. */
  public static Optional<Podman> find() {
    return Pattern.compile(":")
        .splitAsStream(searchPath())
        .map(directory -> new File(directory, "podman"))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .findFirst()
        .map(file -> new Podman(file.getPath()));
  }

  /** {@code gpus} is the task's {@link Gpus#VISIBLE}. */
  ContainerPlan plan(String image, Terms terms, String directory, String gpus) {
    boolean unified = Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"));
    // On version 1 only runc keeps a container in the task's cgroups, given a relative path.
    String runtime = unified ? "crun" : "runc";
    List<String> podman = List.of(program, "--cgroup-manager=cgroupfs", "--runtime=" + runtime);
    List<String> options = new ArrayList<>(ALWAYS);
    if (unified) {
      options.add("--cgroups=disabled");
    } else {

      options.add("--cgroups=no-conmon");
      if (Account.isRoot() && terms.account() == null) {
        options.addAll(List.of("--cgroup-parent=.", "--pids-limit=-1"));
      }
    }
    options.add(image.startsWith("localhost/") ? "--pull=never" : "--pull=missing");
    // Left alone, Podman asks for more than the agent has, which many machines refuse.
    options.add(limit("nofile", "Max open files", KernelFile.number("/proc/sys/fs/nr_open")));
    options.add(limit("nproc", "Max processes", KernelFile.number("/proc/sys/kernel/pid_max")));
    options.add("--workdir=" + directory);
    if (!directory.equals("/")) {
      options.add(mount(directory));
    }
    options.add(mount(terms.workspace().checkpoints().toString()));
    // The links in the task's directory must lead somewhere inside too.
    terms.volumes().stream()
        .map(volume -> PrivateMount.arePossible() ? PrivateMount.ROOT : volume.source())
        .distinct()
        .forEach(target -> options.add(mount(target.toString())));
    Pattern.compile(",")
        .splitAsStream(gpus)
        .filter(gpu -> gpu.startsWith("GPU-"))
        .forEach(uuid -> options.add("--device=nvidia.com/gpu=" + uuid));
    return new ContainerPlan(podman, runtime, environment(terms), options, image);
  }

  private static List<String> environment(Terms terms) {
    Map<String, String> variables = new TreeMap<>();
    Account account = terms.account();
    if (account == null) {
      variables.putAll(System.getenv());
      variables.keySet().removeIf(SETTING.asMatchPredicate().negate());
      variables.putIfAbsent("HOME", System.getProperty("user.home"));
    } else {
      variables.put("HOME", account.home());
    }
    variables.put("PATH", searchPath());
    // Given a session's bus, Podman would have systemd move it out of the task's cgroup.
    variables.put("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    return variables.entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()).toList();
  }

  private static String searchPath() {
    return Objects.requireNonNullElse(System.getenv("PATH"), "/usr/local/bin:/usr/bin:/bin");
  }

  /** Podman lowers its own hard limit to {@code most}, and cannot give a container more. */
  private static String limit(String name, String row, long most) {
    String limits = KernelFile.read("/proc/self/limits");
    List<String> values = KernelFile.words(limits.substring(limits.indexOf(row) + row.length()));
    return "--ulimit=%s=%d:%d"
        .formatted(name, capped(values.get(0), most), capped(values.get(1), most));
  }

  private static long capped(String limit, long most) {
    return limit.equals("unlimited") ? most : Math.min(Long.parseLong(limit), most);
  }

  /** The option's value is a line of CSV, so a comma in the path needs quotes. */
  private static String mount(String path) {
    return "--mount=type=bind,\"source=%1$s\",\"target=%1$s\""
        .formatted(path.replace("\"", "\"\""));
  }
}
