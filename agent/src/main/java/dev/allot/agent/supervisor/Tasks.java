package dev.allot.agent.supervisor;

import static java.util.Objects.requireNonNullElse;

import dev.allot.agent.cgroup.Cgroup;
import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.Children;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.agent.linux.Program;
import dev.allot.agent.linux.Spawner;
import dev.allot.api.terminal.TerminalCall;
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
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The running tasks, each from its launch until its last process is gone. */
final class Tasks {
  private static final long LOOK_AGAIN_MILLIS = 10;
  private static final int STDERR = 2;

  /** Opens a new process's ends: input, output and errors, or the last two, or one for both. */
  interface Plumbing {
    void open(List<Integer> ends) throws Spawner.Failure;
  }

  private final EventLoop loop;
  private final Enclosures enclosures;
  private final Consumer<Task> onGone;
  private final Spawner spawner = new Spawner();
  private final Map<AttemptId, Task> running = new HashMap<>();
  private final Map<Integer, IntConsumer> onExits = new HashMap<>();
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

  /** {@code streams} is an interactive job's terminal, which takes the place of the output. */
  Task launch(
      Request.Start start, Origin origin, String marker, Output output, @Nullable Streams streams)
      throws Spawner.Failure {
    Container container = origin.container();
    Invocation own = origin.invocation();
    Enclosure enclosure = enclosures.open(start);
    int pid;
    try {
      pid =
          spawn(
              container == null ? own : container.run(own, origin.mounts(), streams != null),
              origin,
              enclosure,
              ends -> {
                Program.checkDirectory(own.directory());
                if (streams != null) {
                  streams.open(container != null, ends);
                } else if (start.output().isEmpty()) {
                  ends.add(output.openPipe(LogFormat.STDOUT));
                  ends.add(output.openPipe(LogFormat.STDERR));
                } else {
                  ends.add(output.openFile(Program.resolve(own.directory(), start.output())));
                }
              });
    } catch (Spawner.Failure failure) {
      enclosures.close(enclosure.cgroup());
      throw failure;
    } finally {
      output.noteFile();
    }
    enclosure.entered(pid);
    // /proc may hide a set-user-id program.
    ProcessInfo leader =
        requireNonNullElse(ProcessInfo.of(pid), new ProcessInfo(pid, pid, pid, 0, false, 0));
    Task task = new Task(start, origin, enclosure, marker, leader, output, loop, orphans);
    running.put(task.attempt(), task);
    onExits.put(
        pid,
        code -> {
          task.leaderExited(code);
          leaderless.add(task);
        });
    return task;
  }

  /** Starts a further command inside a task, for a user's terminal. */
  void enter(Guest guest, TerminalCall.Open wanted, Streams streams, IntConsumer onExit)
      throws Spawner.Failure {
    boolean inContainer = guest.task().origin().container() != null;
    List<String> variables =
        wanted.term() == null
            ? List.of(guest.mark())
            : List.of(guest.mark(), "TERM=" + wanted.term());
    Invocation invocation =
        guest.task().origin().beside(wanted.command(), variables, streams.isPty());
    enter(guest, invocation, ends -> streams.open(inContainer, ends), onExit);
  }

  void enter(Guest guest, Invocation invocation, Plumbing plumbing, IntConsumer onExit)
      throws Spawner.Failure {
    Task task = guest.task();
    // This thread waits for the new process until its exec, so that must be able to run.
    task.setFrozen(false);
    Cgroup lent = task.isRevocable() ? task.enclosure().controlled() : null;
    if (lent != null) {
      lent.setIdle(false);
    }
    try {
      int pid = spawn(invocation, task.origin(), task.enclosure(), plumbing);
      task.enclosure().entered(pid);
      guest.started(pid);
      onExits.put(
          pid,
          code -> {
            guest.exited();
            onExit.accept(code);
          });
    } finally {
      if (lent != null) {
        lent.setIdle(true);
      }
    }
  }

  /** Runs an errand that belongs to no task. What it prints goes to the supervisor's log. */
  void runAside(Invocation errand, @Nullable Account account, IntConsumer onExit)
      throws Spawner.Failure {
    var setting =
        new Spawner.Setting(
            errand.directory(), errand.environment(), account, Map.of(), false, List.of());
    onExits.put(
        spawner.spawn(
            errand.command().getFirst(), errand.command(), setting, spawner.devNull(), STDERR),
        onExit);
    children.expectExit();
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

  private int spawn(Invocation invocation, Origin origin, Enclosure enclosure, Plumbing plumbing)
      throws Spawner.Failure {
    Account account = origin.account();
    var setting =
        new Spawner.Setting(
            invocation.directory(),
            invocation.environment(),
            account,
            enclosure.entry(),
            enclosure.needsIdlePolicy(),
            origin.mounts());
    List<String> command = invocation.command();
    List<Integer> ends = new ArrayList<>();
    try {
      String program;
      // The account owns the pipes too, or it could not open /dev/stdout.
      try (Account.Loan _ = account == null ? null : account.lendToThread()) {
        plumbing.open(ends);
        program = Program.find(command.getFirst(), setting.environment(), setting.directory());
      } catch (IOException e) {
        throw new Spawner.Failure(
            Spawner.Failure.CANNOT_RUN, "cannot take on its account: " + e.getMessage());
      }
      int pid =
          ends.size() == 3
              ? spawner.spawn(program, command, setting, ends)
              : spawner.spawn(program, command, setting, ends.getFirst(), ends.getLast());
      children.expectExit();
      return pid;
    } finally {
      for (int end : ends) {
        Libc.CLOSE.call(end);
      }
    }
  }

  private void exited(Map<Integer, Integer> codes) {
    for (Map.Entry<Integer, Integer> exit : codes.entrySet()) {
      orphans.reaped(exit.getKey());
      IntConsumer onExit = onExits.remove(exit.getKey());
      if (onExit != null) {
        onExit.accept(exit.getValue());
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
      } else if (!task.guests().isEmpty()) {
        task.killRest();
      } else if (task.enclosure().isOccupied()) {
        // Its room is not given back while a process in it is still exiting, or came from outside.
        task.enclosure().kill();
        lookAgain = true;
      } else {
        leaderless.remove(task);
        running.remove(task.attempt());
        onGone.accept(task);
        enclosures.closeSoon(task.enclosure().cgroup());
      }
    }
    if (nextLook != null) {
      nextLook.cancel();
    }
    nextLook = lookAgain ? loop.after(LOOK_AGAIN_MILLIS, this::endFinished) : null;
  }
}
