package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.util.HashSet;
import java.util.List;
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

  private final AttemptId attempt;
  private final String marker;
  private final ProcessInfo leader;
  private final int notice;
  private final Output output;
  private final EventLoop loop;
  private final Orphans orphans;
  private final Set<Integer> sessions = new HashSet<>();
  private @Nullable Integer code;
  private boolean afterSignal;
  private boolean killed;
  private String detail = "";
  private EventLoop.@Nullable Timer killTimer;

  Task(
      AttemptId attempt,
      String marker,
      ProcessInfo leader,
      int notice,
      Output output,
      EventLoop loop,
      Orphans orphans) {
    this.attempt = attempt;
    this.marker = marker;
    this.leader = leader;
    this.notice = notice;
    this.output = output;
    this.loop = loop;
    this.orphans = orphans;
  }

  AttemptId attempt() {
    return attempt;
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

  void leaderExited(int exitCode) {
    code = exitCode;
  }

  /** Gives notice, unless that was done, and kills no later than after the grace. */
  void stop(long graceMillis) {
    if (killTimer == null) {
      afterSignal = code == null;
      output.detach();
      // A stopped process could not act on its notice.
      signal(notice, Libc.SIGCONT);
    } else if (killed || killTimer.left() <= graceMillis) {
      return;
    } else {
      killTimer.cancel();
    }
    killTimer = loop.after(graceMillis, this::kill);
  }

  /** Deals with what outlived the leader. In a stop that has begun, it keeps its grace. */
  void stopLeftovers() {
    if (killed) {
      signal(Libc.SIGKILL);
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
    return new Exit(code, afterSignal, System.currentTimeMillis(), detail);
  }

  private void kill() {
    if (!killed && afterSignal) {
      detail = "killed when its grace ran out";
    }
    killed = true;
    signal(Libc.SIGKILL);
    killTimer = loop.after(KILL_AGAIN_MILLIS, this::kill);
  }

  /** Sends each process each signal once. */
  private void signal(int... signals) {
    Set<Integer> roots = orphans.of(this);
    if (code == null) {
      roots.add(leader.pid());
    }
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
}
