package dev.allot.agent.supervisor;

import dev.allot.agent.cgroup.Cgroup;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The processes of one attempt: the leader that was launched, the orphans that the supervisor has
 * adopted from it, and the descendants of both.
 */
final class Task {
  /** The grace of processes that are left when a leader exits of its own accord. */
  private static final long LEFTOVER_GRACE_MILLIS = 5000;

  /** A kill is repeated, since a process may fork while its tree is being read. */
  private static final long KILL_AGAIN_MILLIS = 250;

  /** The code of a task that ran out of memory, whichever of its processes the kernel chose. */
  private static final int KILLED = 128 + Libc.SIGKILL;

  private final AttemptId attempt;
  private final Map<String, Long> resources;
  private final Enclosure enclosure;
  private final Origin origin;
  private final Meter meter;
  private final long startedAt = System.currentTimeMillis();
  private final String marker;
  private final ProcessInfo leader;
  private final int notice;
  private final Output output;
  private final EventLoop loop;
  private final Orphans orphans;
  private final Set<Integer> sessions = new HashSet<>();
  private final Set<Integer> guests = new HashSet<>();
  private @Nullable Integer code;
  private boolean afterSignal;
  private boolean killed;
  private boolean frozen;
  private boolean outOfMemory;
  private boolean sick;
  private @Nullable String eviction;
  private String detail = "";
  private EventLoop.@Nullable Timer killTimer;

  Task(
      Request.Start start,
      Origin origin,
      Enclosure enclosure,
      String marker,
      ProcessInfo leader,
      Output output,
      EventLoop loop,
      Orphans orphans) {
    attempt = start.attempt();
    resources = start.resources();
    notice = start.signal();
    this.enclosure = enclosure;
    this.origin = origin;
    this.marker = marker;
    this.leader = leader;

    this.output = output;
    this.loop = loop;
    this.orphans = orphans;
    meter = new Meter(enclosure, this::processes, loop.now());
  }

  AttemptId attempt() {
    return attempt;
  }

  Map<String, Long> resources() {
    return resources;
  }

  Enclosure enclosure() {
    return enclosure;
  }

  Origin origin() {
    return origin;
  }

  /** The first processes of the commands that {@code exec} runs in it; a live view. */
  Set<Integer> guests() {
    return guests;
  }

  List<ProcessInfo> processes() {
    return ProcessInfo.trees(roots());
  }

  /** Whether its command has started, which in a container takes a moment. */
  boolean hasBegun() {
    return origin.container() == null || Container.init(processes()).isPresent();
  }

  Meter meter() {
    return meter;
  }

  long startedAt() {
    return startedAt;
  }

  String marker() {
    return marker;
  }

  ProcessInfo leader() {
    return leader;
  }

  Output output() {
    return output;
  }

  /** Whether any of its processes is known to be in that session. */
  boolean hasSession(int session) {
    return session == leader.pid() || sessions.contains(session);
  }

  boolean isStopping() {
    return killTimer != null;
  }

  /** Whether it could answer now: it has begun, and is neither frozen nor on its way out. */
  boolean isAwake() {
    return code == null && !frozen && !isStopping() && hasBegun();
  }

  boolean isKilled() {
    return killed;
  }

  boolean isEvicted() {
    return eviction != null;
  }

  boolean isRevocable() {
    return enclosure.revocable();
  }

  boolean needsCloseWatch() {
    return isRevocable() || enclosure.controlled() == null;
  }

  void leaderExited(int exitCode) {
    code = exitCode;
  }

  /** Gives notice, unless that was done, and kills no later than after the grace. */
  void stop(long graceMillis) {
    if (killTimer == null) {
      afterSignal = code == null && !sick;
      output.detach();
      setFrozen(false);
      if (origin.container() == null) {
        // A stopped process could not act on its notice.
        signal(notice, Libc.SIGCONT);
      } else if (!Container.giveNotice(processes(), notice, loop)) {
        kill();
        return;
      }
    } else if (killed || killTimer.left() <= graceMillis) {
      return;
    } else {
      killTimer.cancel();
    }
    killTimer = loop.after(graceMillis, this::graceRanOut);
  }

  /** Stops it for a reason of the node's own, unless it is being stopped already. */
  void abandon(String why, long graceMillis) {
    if (!isStopping()) {
      detail = why;
      stop(graceMillis);
    }
  }

  /** Stops a task that is awake, and has it end as failed however it takes its notice. */
  void condemn(String why, long graceMillis) {
    sick = true;
    abandon(why, graceMillis);
  }

  /** Kills what is left at once, since it has no claim to the task's room. */
  void killRest() {
    if (!killed) {
      noticeShortage();
      killNow();
    }
  }

  /** Kills it without notice. One that is being stopped already keeps the outcome of that. */
  void evict(String measurement) {
    if (!isStopping()) {
      eviction = measurement;
    }
    killNow();
  }

  /** One that is being stopped is never frozen, so that it can use its grace. */
  void setFrozen(boolean wanted) {
    boolean next = wanted && !isStopping();
    if (next != frozen) {
      frozen = next;
      Cgroup cgroup = enclosure.cgroup();
      if (cgroup != null) {
        cgroup.setFrozen(next);
      } else {
        signal(next ? Libc.SIGSTOP : Libc.SIGCONT);
      }
    }
  }

  /** Measures it, and kills all of it if it has run out of memory. */
  void inspect(long now, boolean withStalls) {
    meter.sample(now, withStalls);
    if (noticeShortage()) {
      killNow();
    }
  }

  /** Deals with what outlived the leader. In a stop that has begun, it keeps its grace. */
  void stopLeftovers() {
    if (noticeShortage()) {
      killNow();
    } else if (killed) {
      signal(Libc.SIGKILL);
    } else if (origin.container() != null) {
      // The container has ended or is cut off, and what is left is Podman's.
      killNow();
    } else if (killTimer == null) {
      detail = "processes that the command left behind were stopped";
      stop(LEFTOVER_GRACE_MILLIS);
    }
  }

  /** To be called when the last process is gone. */
  Exit end() {
    if (killTimer != null) {
      killTimer.cancel();
    }
    noticeShortage();
    Integer exitCode = outOfMemory || eviction != null ? Integer.valueOf(KILLED) : code;
    if (sick && exitCode != null && exitCode == 0) {
      exitCode = 128 + notice;
    }
    return new Exit(exitCode, afterSignal, System.currentTimeMillis(), detail, eviction);
  }

  /** Returns whether it has newly been found out of memory, and records whose fault that is. */
  private boolean noticeShortage() {
    Cgroup.Shortage shortage = killed || outOfMemory ? Cgroup.Shortage.NONE : shortage();
    if (shortage == Cgroup.Shortage.NONE) {
      return false;
    }
    outOfMemory = true;
    String why = enclosure.describe(shortage, meter.peakMemory());
    if (shortage == Cgroup.Shortage.MACHINE && isRevocable() && !isStopping()) {
      eviction = why;
    } else {
      detail = why;
    }
    return true;
  }

  /** Version 1 counts a kill only in the container's own cgroup, which is soon removed. */
  private Cgroup.Shortage shortage() {
    Cgroup.Shortage measured = meter.shortage();
    Container container = origin.container();
    return measured == Cgroup.Shortage.NONE
            && container != null
            && enclosure.controlled() != null
            && container.ranOutOfMemory()
        ? Cgroup.Shortage.OWN_LIMIT
        : measured;
  }

  private void killNow() {
    if (killTimer != null) {
      killTimer.cancel();
    }
    output.detach();
    kill();
  }

  private void graceRanOut() {
    if (afterSignal && detail.isEmpty()) {
      detail = "killed when its grace ran out";
    }
    kill();
  }

  private void kill() {
    killed = true;
    // The process group goes first, as one: a shell that saw its child die would run on.
    signal(Libc.SIGKILL);
    enclosure.kill();
    killTimer = loop.after(KILL_AGAIN_MILLIS, this::kill);
  }

  /** Sends each process each signal once. */
  private void signal(int... signals) {
    Set<Integer> roots = roots();
    List<ProcessInfo> processes = ProcessInfo.trees(roots);
    processes.forEach(process -> sessions.add(process.session()));
    // The group's id is safe from reuse only while a child that is not yet reaped holds it.
    boolean groupIsHeld =
        processes.stream().anyMatch(it -> it.group() == leader.pid() && roots.contains(it.pid()));
    for (int signal : signals) {
      if (groupIsHeld) {
        Libc.KILL.call(-leader.pid(), signal);
      }
      for (ProcessInfo process : processes) {
        if (!groupIsHeld || process.group() != leader.pid()) {
          process.signal(signal);
        }
      }
    }
  }

  private Set<Integer> roots() {
    Set<Integer> roots = orphans.of(this);
    roots.addAll(guests);
    if (code == null) {
      roots.add(leader.pid());
    }
    return roots;
  }
}
