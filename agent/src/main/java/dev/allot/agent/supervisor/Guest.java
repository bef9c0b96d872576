package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import java.util.List;

/** A command that {@code exec} runs inside a task. */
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
        task.origin().container() == null
            ? tree()
            : task.processes().stream()
                .filter(Container::isInside)
                .filter(process -> process.environment().contains("\0" + mark + "\0"))
                .toList();
    processes.forEach(process -> process.signal(signal));
  }

  void kill() {
    signal(Libc.SIGKILL);
    tree().forEach(process -> process.signal(Libc.SIGKILL));
  }

  private List<ProcessInfo> tree() {
    return pid == NONE ? List.of() : ProcessInfo.trees(List.of(pid));
  }
}
