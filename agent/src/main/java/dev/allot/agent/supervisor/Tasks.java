package dev.allot.agent.supervisor;

import static java.util.Objects.requireNonNullElse;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.Children;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.agent.linux.Program;
import dev.allot.agent.linux.Spawner;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The running tasks, each from its launch until its last process is gone. */
final class Tasks {
  private static final long LOOK_AGAIN_MILLIS = 10;

  private final EventLoop loop;
  private final Enclosures enclosures;
  private final Consumer<Task> onGone;
  private final Spawner spawner = new Spawner();
  private final Map<AttemptId, Task> running = new HashMap<>();
  private final Map<Integer, Task> byLeader = new HashMap<>();
  private final Set<Task> leaderless = new LinkedHashSet<>();
  private final Children children;
  private final Orphans orphans;
  private EventLoop.@Nullable Timer nextLook;

  Tasks(EventLoop loop, Enclosures enclosures, Consumer<Task> onGone) throws IOException {
    this.loop = loop;
    this.enclosures = enclosures;
    this.onGone = onGone;
    children = new Children(loop, this::exited);
    orphans = new Orphans(children, loop, running.values());
  }

  boolean isEmpty() {
    return running.isEmpty();
  }

  Collection<Task> all() {
    return running.values();
  }

  /** Takes in the exits that have happened by now. */
  void reap() {
    children.reap();
  }

  @Nullable Task get(AttemptId attempt) {
    return running.get(attempt);
  }

  /** {@code environment} is what to add to the request's, besides the marker. */
  Task launch(
      Request.Start start,
      String directory,
      String marker,
      List<String> environment,
      List<PrivateMount> mounts,
      Output output)
      throws Spawner.Failure {

    List<String> variables = new ArrayList<>(start.environment());
    variables.addAll(environment);
    variables.add(Marker.NAME + "=" + marker);
    Enclosure enclosure = enclosures.open(start);
    var setting =
        new Spawner.Setting(
            directory,
            variables,
            start.terms().account(),
            enclosure.entry(),
            enclosure.needsIdlePolicy(),
            mounts);
    List<Integer> ends = new ArrayList<>();
    int pid;
    try {
      String program = prepare(start, setting, output, ends);
      pid = spawner.spawn(program, start.command(), setting, ends.getFirst(), ends.getLast());
    } catch (Spawner.Failure failure) {
      enclosures.close(enclosure.cgroup());
      throw failure;
    } finally {
      for (int end : ends) {
        Libc.CLOSE.call(end);
      }
    }
    enclosure.entered(pid);
    children.expectExit();
    // /proc may hide a set-user-id program.
    ProcessInfo leader =
        requireNonNullElse(ProcessInfo.of(pid), new ProcessInfo(pid, pid, pid, 0, false, 0));
    Task task = new Task(start, enclosure, marker, leader, output, loop, orphans);
    running.put(task.attempt(), task);
    byLeader.put(pid, task);
    return task;
  }

  void stop(AttemptId attempt, long graceMillis) {
    // A leader that has already exited keeps its own outcome.
    children.reap();
    Task task = running.get(attempt);
    if (task != null) {
      task.stop(graceMillis);
    }
  }

  void killAll() {
    running.values().forEach(task -> task.stop(0));
  }

  /**
   * Opens the output and finds the program, with the rights of the task's account. It owns the
   * pipes too, or it could not open /dev/stdout.
   */
  private static String prepare(
      Request.Start start, Spawner.Setting setting, Output output, List<Integer> ends)
      throws Spawner.Failure {
    Account account = setting.account();
    String directory = setting.directory();
    try (Account.Loan _ = account == null ? null : account.lendToThread()) {
      Program.checkDirectory(directory);
      if (start.output().isEmpty()) {
        ends.add(output.openPipe(LogFormat.STDOUT));
        ends.add(output.openPipe(LogFormat.STDERR));
      } else {
        ends.add(output.openFile(Program.resolve(directory, start.output())));
      }
      return Program.find(start.command().getFirst(), setting.environment(), directory);
    } catch (IOException e) {
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN, "cannot take on its account: " + e.getMessage());
    } finally {
      output.noteFile();
    }
  }

  private void exited(Map<Integer, Integer> codes) {
    for (Map.Entry<Integer, Integer> exit : codes.entrySet()) {
      orphans.reaped(exit.getKey());
      Task task = byLeader.remove(exit.getKey());
      if (task != null) {
        task.leaderExited(exit.getValue());
        leaderless.add(task);
      }
    }
    endFinished();
  }

  private void endFinished() {
    boolean lookAgain = false;
    for (Task task : List.copyOf(leaderless)) {
      if (!orphans.of(task).isEmpty()) {
        task.stopLeftovers();
      } else if (orphans.inDoubt()) {
        lookAgain = true;
      } else if (task.enclosure().isOccupied()) {
        // Its room is not given back while a process in it is still exiting, or came from outside.
        task.enclosure().kill();
        lookAgain = true;
      } else {
        leaderless.remove(task);
        running.remove(task.attempt());
        onGone.accept(task);
        enclosures.close(task.enclosure().cgroup());
      }
    }
    if (nextLook != null) {
      nextLook.cancel();
    }
    nextLook = lookAgain ? loop.after(LOOK_AGAIN_MILLIS, this::endFinished) : null;
  }
}
