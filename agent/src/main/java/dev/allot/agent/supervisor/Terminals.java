package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Spawner;
import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalAnswer.Refusal;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import dev.allot.core.job.AttemptId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The node's terminals, each from its opening until its user closes it or stays away too long. */
final class Terminals {
  /** From a hang-up to the kill. */
  private static final long HANG_UP_GRACE_MILLIS = 5000;

  private record Key(AttemptId attempt, String name) {}

  /** {@code guest} is null for an interactive job's own terminal. */
  private record Open(Terminal terminal, @Nullable Guest guest, long patienceMillis) {}

  private final EventLoop loop;
  private final Tasks tasks;
  private final Predicate<AttemptId> hasEnded;
  private final Consumer<Report> reports;
  private final Map<Key, Open> open = new HashMap<>();
  private final Map<Key, EventLoop.Timer> deadlines = new HashMap<>();

  Terminals(EventLoop loop, Tasks tasks, Predicate<AttemptId> hasEnded, Consumer<Report> reports) {
    this.loop = loop;
    this.tasks = tasks;
    this.hasEnded = hasEnded;
    this.reports = reports;
  }

  /** Returns the streams that an interactive job's task is to be launched on. */
  Streams openFor(AttemptId attempt, Interactive interactive) {
    Terminal terminal = new Terminal(loop, attempt.attempt(), interactive.pty());
    add(
        new Key(attempt, Interactive.TERMINAL),
        new Open(terminal, null, interactive.patienceMillis()));
    return terminal.streams();
  }

  void attemptEnded(AttemptId attempt, @Nullable Integer code) {
    Open own = open.get(new Key(attempt, Interactive.TERMINAL));
    if (own != null && code != null) {
      own.terminal().end(code);
    }
  }

  void handle(Request.CallTerminal request) {
    Key key = new Key(request.attempt(), request.name());
    Consumer<TerminalAnswer> reply =
        answer -> reports.accept(new Report.TerminalAnswered(request.request(), answer));
    Refusal refusal = open.containsKey(key) ? null : start(key, request.call());
    Open found = open.get(key);
    if (found == null) {
      reply.accept(new TerminalAnswer(null, refusal));
    } else {
      extend(key, found);
      serve(key, found, request.call(), state -> reply.accept(TerminalAnswer.of(state)));
    }
  }

  private void serve(Key key, Open found, TerminalCall call, Consumer<TerminalState> reply) {
    Terminal terminal = found.terminal();
    switch (call) {
      case TerminalCall.Read read -> terminal.read(read.piece(), reply);
      case TerminalCall.Write write -> terminal.write(write, reply);
      case TerminalCall.Resize size -> terminal.streams().resize(size.rows(), size.columns());
      case TerminalCall.Interrupt _ -> interrupt(found);
      case TerminalCall.Close _ -> close(key, "its user closed its terminal");
      case TerminalCall.Open _ -> {}
    }
    if (!(call instanceof TerminalCall.Read || call instanceof TerminalCall.Write)) {
      reply.accept(terminal.state());
    }
  }

  /** Returns why there is still no such terminal. */
  private @Nullable Refusal start(Key key, TerminalCall call) {
    Task task = tasks.get(key.attempt());
    if (task == null && !hasEnded.test(key.attempt())) {
      return Refusal.NOT_YET;
    } else if (!(call instanceof TerminalCall.Open) || key.name().equals(Interactive.TERMINAL)) {
      return Refusal.UNKNOWN;
    } else if (task == null || task.isKilled()) {
      return Refusal.NOT_RUNNING;
    } else if (!task.hasBegun()) {
      return Refusal.NOT_YET;
    } else if (open.keySet().stream().filter(it -> it.attempt().equals(key.attempt())).count()
        >= TerminalAnswer.MOST_TERMINALS) {
      return Refusal.TOO_MANY;
    }
    TerminalCall.Open wanted = (TerminalCall.Open) call;
    Terminal terminal = new Terminal(loop, key.attempt().attempt(), wanted.pty());
    Guest guest = new Guest(task, key.name());
    add(key, new Open(terminal, guest, Interactive.PATIENCE_MILLIS));
    try {
      tasks.enter(guest, wanted, terminal.streams(), terminal::end);
    } catch (Spawner.Failure failure) {
      terminal.fail(failure.code(), String.valueOf(failure.getMessage()));
    }
    return null;
  }

  private void add(Key key, Open opened) {
    open.put(key, opened);
    extend(key, opened);
  }

  private void extend(Key key, Open opened) {
    EventLoop.Timer deadline =
        loop.after(opened.patienceMillis(), () -> close(key, "nobody was at its terminal"));
    EventLoop.Timer earlier = deadlines.put(key, deadline);
    if (earlier != null) {
      earlier.cancel();
    }
  }

  private static void interrupt(Open found) {
    if (found.terminal().streams().isPty()) {
      found.terminal().streams().pressInterrupt();
    } else if (found.guest() != null) {
      found.guest().signal(Libc.SIGINT);
    }
  }

  private void close(Key key, String why) {
    Open closed = open.remove(key);
    EventLoop.Timer deadline = deadlines.remove(key);
    if (closed == null || deadline == null) {
      return;
    }
    deadline.cancel();
    Guest guest = closed.guest();
    Task task = tasks.get(key.attempt());
    if (task != null && guest == null) {
      task.abandon(why, HANG_UP_GRACE_MILLIS);
    } else if (guest != null && !closed.terminal().hasEnded()) {
      guest.signal(Libc.SIGHUP);
      loop.after(HANG_UP_GRACE_MILLIS, guest::kill);
    }
    closed.terminal().close();
  }
}
