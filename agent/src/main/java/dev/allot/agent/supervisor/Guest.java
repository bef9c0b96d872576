package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import java.util.List;
import java.util.stream.Stream;

/** A command that {@code exec} or a health check runs inside a task. */
final class Guest {

  private static final int NONE = -1;

  private final Task task;
  private final String mark;
  private int pid = NONE;

  Guest(Task task, String terminal) {
    this.task = task;
    mark = Marker.TERMINAL + "=" + terminal;
  }

  Task task() {
    return task;
  }

  /** The variable that its processes are known by in a container, where Podman is their parent. */
  String mark() {
    return mark;
  }

  void started(int child) {
    pid = child;
    task.guests().add(child);
  }

  void exited() {
    task.guests().remove(pid);
    pid = NONE;
  }

  /** Reaches the command and its descendants, but not the Podman that runs it. */
  void signal(int signal) {
    List<ProcessInfo> processes =
        task.origin().container() == null ? tree() : marked().filter(Container::isInside).toList();
    processes.forEach(process -> process.signal(signal));
  }

  void kill() {
    signal(Libc.SIGKILL);
    tree().forEach(process -> process.signal(Libc.SIGKILL));
  }

  /** Kills what it has left running after its own exit. */
  void killLeftovers() {
    marked().forEach(process -> process.signal(Libc.SIGKILL));
  }

  private Stream<ProcessInfo> marked() {
    return task.processes().stream()
        .filter(process -> process.environment().contains("\0" + mark + "\0"));
  }

  private List<ProcessInfo> tree() {
    return pid == NONE ? List.of() : ProcessInfo.trees(List.of(pid));
  }
}
