package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.DirectoryWatcher;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.agent.linux.Spawner;
import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes each attempt from the request to start it until its exit is acknowledged. It is in the
 * journal before it is launched, and afterwards its log file keeps it from being launched again.
 */
final class Attempts {
  private final DataDirectory data;
  private final Journal journal;
  private final EventLoop loop;
  private final Consumer<Report> reports;
  private final Tasks tasks;
  private final Enclosures enclosures;
  private final Monitor monitor;
  private final Checkpoints checkpoints;
  private final Followers followers;
  private final Strays strays;
  private final Volumes volumes;
  private final Terminals terminals;
  private final Containers containers;
  private final String boot = ProcessInfo.bootId();

  /** Those that wait for the journal to reach the disk. */
  private final Map<AttemptId, Request.Start> unlaunched = new LinkedHashMap<>();

  /** Of those that were launched and have not ended. */
  private final Map<AttemptId, Workspace> workspaces = new HashMap<>();

  Attempts(
      DataDirectory data,
      Journal journal,
      EventLoop loop,
      DirectoryWatcher files,
      Consumer<Report> reports)
      throws IOException {
    this.data = data;
    this.journal = journal;
    this.loop = loop;
    this.reports = reports;
    enclosures = new Enclosures(data, journal.membership(), loop);
    tasks = new Tasks(loop, enclosures, this::gone);
    checkpoints = new Checkpoints(data, loop, files, reports);
    followers = new Followers(loop, this::answer);
    terminals = new Terminals(loop, tasks, this::hasEnded, reports);
    containers = new Containers(data, journal, tasks, reports);
    strays = new Strays(journal, loop, enclosures::lingers, this::lose);
    volumes = new Volumes(data);
    monitor = new Monitor(loop, tasks, new Corrections(this::unsavedMillis), reports);
    makeDirectories();
  }

  boolean hasProcesses() {
    return !tasks.isEmpty() || !strays.isEmpty() || !enclosures.areTidy() || !containers.areTidy();
  }

  void handle(Request request) {
    switch (request) {
      case Request.Describe _ -> describe();
      case Request.Configure settings -> configure(settings);
      case Request.Joined joined -> join(joined);
      case Request.Start start -> admit(start);
      case Request.Stop stop -> stop(stop);
      case Request.Forget forget -> forget(forget.attempt());
      case Request.AwaitLog await -> awaitLog(await);
      case Request.CallTerminal call -> terminals.handle(call);
    }
  }

  /** Writes the journal and launches what waited for that, with one sync for all of them. */
  void commit() throws IOException {
    if (!unlaunched.isEmpty()) {
      journal.sync();
      makeDirectories();
      for (Request.Start start : List.copyOf(unlaunched.values())) {
        data.log(start.attempt()).toFile().createNewFile();
        unlaunched.remove(start.attempt());
        launch(start);
      }
    }
    journal.flush();
  }

  void killAll() {
    tasks.killAll();
  }

  /** Done before each launch, since an operator who is short of space may have removed one. */
  private void makeDirectories() throws IOException {
    data.logs().toFile().mkdir();
    data.workspace().scratch().toFile().mkdir();
    data.workspace().checkpoints().toFile().mkdir();
    checkpoints.watchDirectory(data.workspace());
  }

  private void configure(Request.Configure settings) {
    String warning = enclosures.configure(settings);
    if (!warning.isEmpty()) {
      reports.accept(new Report.Warning(warning));
    }
    monitor.configure(settings);
  }

  private void describe() {
    List<AttemptId> attempts = journal.entries().stream().map(Entry::attempt).toList();
    reports.accept(
        new Report.Snapshot(
            journal.membership(), attempts, Tally.of(journal, tasks), enclosures.isolation()));
  }

  private void join(Request.Joined joined) {
    followers.clear();
    journal.join(joined.cluster(), joined.epoch());
    monitor.reportAgain();
    journal.entries().forEach(this::report);
  }

  private void admit(Request.Start start) {
    AttemptId attempt = start.attempt();
    Entry known = journal.get(attempt);
    if (known != null) {
      report(known);
    } else if (data.log(attempt).toFile().exists()) {
      end(attempt, vanished(false, "it was run here before, and is not run again"), null, null);
    } else {
      int port = start.choosePort() ? MasterPorts.choose(journal.entries()) : 0;
      journal.put(Entry.of(attempt, start.resources(), start.terms().revocable(), port));
      unlaunched.put(attempt, start);
    }
  }

  private void launch(Request.Start start) {
    AttemptId attempt = start.attempt();
    Entry entry = entry(attempt);
    LogWriter log = new LogWriter(data, attempt);
    Output output = new Output(loop, log, start.attached(), () -> followers.wake(attempt));
    try {
      if (!start.terms().refusal().isEmpty()) {
        throw new Spawner.Failure(Spawner.Failure.CANNOT_RUN, start.terms().refusal());
      } else if (start.choosePort() && entry.port() == 0) {
        throw new Spawner.Failure(Spawner.Failure.CANNOT_RUN, "no port is free for MASTER_PORT");
      }
      String marker = Marker.of(journal.membership(), attempt);
      Origin origin = prepare(start, marker, entry.port());
      Streams streams = null;
      if (start.interactive() != null) {
        streams = terminals.openFor(attempt, start.interactive());
        log.note("the output went to its user's terminal, and is not kept");
      }
      Task task = tasks.launch(start, origin, marker, output, streams);
      ProcessInfo leader = task.leader();
      journal.put(entry.spawned(leader.pid(), Entry.birth(boot, leader.born())));
      checkpoints.watch(attempt, start.terms().workspace());
      monitor.launched(task);
      reportPort(entry);
      if (log.end() > 0) {
        followers.wake(attempt);
      }
    } catch (Spawner.Failure failure) {
      String why = String.valueOf(failure.getMessage());
      log.note(why);
      end(attempt, new Exit(failure.code(), false, System.currentTimeMillis(), why), output, null);
    }
  }

  private Origin prepare(Request.Start start, String marker, int port) throws Spawner.Failure {
    List<String> variables = new ArrayList<>(start.environment());
    variables.add(Marker.NAME + "=" + marker);
    if (start.choosePort()) {
      variables.add("MASTER_PORT=" + port);
    }
    Invocation invocation = new Invocation(start.command(), prepareDirectories(start), variables);
    List<PrivateMount> mounts = volumes.attach(start, invocation.directory());
    ContainerPlan plan = start.container();
    return new Origin(
        invocation,
        start.terms().account(),
        plan == null ? null : containers.prepare(start.attempt(), plan, start.terms(), variables),
        mounts);
  }

  /** Returns the one that it runs in. */
  private String prepareDirectories(Request.Start start) throws Spawner.Failure {
    Workspace workspace = start.terms().workspace();
    Account account = start.terms().account();
    workspaces.put(start.attempt(), workspace);
    try {
      if (account != null) {
        workspace.prepareFor(account);
        checkpoints.watchDirectory(workspace);
      }
      return start.directory().isEmpty()
          ? workspace.makeScratch(start.attempt(), account).toString()
          : start.directory();
    } catch (IOException e) {
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN, "cannot make the scratch directory " + e.getMessage());
    }
  }

  private long unsavedMillis(Task task) {
    return System.currentTimeMillis()
        - Math.max(task.startedAt(), checkpoints.last(task.attempt()));
  }

  private void stop(Request.Stop stop) {
    AttemptId attempt = stop.attempt();
    Entry known = journal.get(attempt);
    if (unlaunched.remove(attempt) != null || known == null) {
      end(attempt, vanished(true, "stopped before it was launched"), null, null);
    } else if (known.exit() != null) {
      report(known);
    } else {
      tasks.stop(attempt, stop.graceMillis());
    }
  }

  private void lose(Entry entry) {
    boolean rebooted = !entry.birth().isEmpty() && !entry.birth().startsWith(boot);
    String why = rebooted ? "its node was restarted" : "the supervisor on its node was killed";
    end(entry.attempt(), vanished(false, why), null, null);
  }

  private void gone(Task task) {
    Exit exit = task.end();
    if (exit.eviction() != null) {
      monitor.evicted();
    }
    end(task.attempt(), exit, task.output(), task.meter().finish(loop.now()));
  }

  private void end(AttemptId attempt, Exit exit, @Nullable Output output, @Nullable Usage usage) {
    String detail = exit.detail();
    if (output != null) {
      output.drain();
      output.log().close();
      String loss = output.log().loss();
      detail += detail.isEmpty() || loss.isEmpty() ? loss : "; " + loss;
    }
    volumes.detach(attempt);
    terminals.attemptEnded(attempt, exit.code());
    containers.remove(attempt);
    startRetention(attempt, exit.endedAt());
    Exit full = new Exit(exit.code(), exit.afterSignal(), exit.endedAt(), detail, exit.eviction());
    Entry entry = entry(attempt).ended(checkpoints.finish(attempt), full, usage);
    journal.put(entry);
    followers.wake(attempt);
    report(entry);
  }

  /** Clean-up counts from the modification times. An empty scratch directory goes at once. */
  private void startRetention(AttemptId attempt, long endedAt) {
    File log = data.log(attempt).toFile();
    try {
      if (!log.setLastModified(endedAt)) {
        log.createNewFile();
      }
    } catch (IOException diskFull) {
      // Its log then reads as cleaned up.
    }
    Workspace workspace = Objects.requireNonNullElse(workspaces.remove(attempt), data.workspace());
    File scratch = workspace.scratch(attempt).toFile();
    if (!scratch.delete()) {
      scratch.setLastModified(endedAt);
    }
  }

  private void forget(AttemptId attempt) {
    Entry entry = journal.get(attempt);
    if (entry != null && entry.exit() != null) {
      journal.forget(attempt);
      if (entry.savedAt() > 0) {
        data.workspace().checkpoint(attempt).toFile().delete();
      }
    }
  }

  private void awaitLog(Request.AwaitLog await) {
    Task task = tasks.get(await.attempt());
    boolean follows = await.waitMillis() > 0;
    if (follows && task != null) {
      task.output().readUpTo(await.cursor());
    }
    boolean hasNews =
        task == null ? hasEnded(await.attempt()) : task.output().log().end() > await.cursor();
    if (follows && !hasNews) {
      followers.add(await);
    } else {
      answer(await);
    }
  }

  private void answer(Request.AwaitLog await) {
    AttemptId attempt = await.attempt();
    boolean expected = await.waitMillis() > 0 || journal.get(attempt) != null;
    boolean growing = expected && !hasEnded(attempt);
    reports.accept(new Report.LogReady(await.request(), attempt, await.cursor(), growing));
  }

  private boolean hasEnded(AttemptId attempt) {
    Entry entry = journal.get(attempt);
    return entry == null ? data.log(attempt).toFile().exists() : entry.exit() != null;
  }

  private void report(Entry entry) {
    if (unlaunched.containsKey(entry.attempt())) {
      return;
    }
    reportPort(entry);
    long savedAt = entry.exit() == null ? checkpoints.last(entry.attempt()) : entry.savedAt();
    if (savedAt > 0) {
      reports.accept(new Report.Checkpointed(entry.attempt(), savedAt));
    }
    Exit exit = entry.exit();
    if (exit != null) {
      reports.accept(new Report.Ended(entry.attempt(), exit, entry.usage()));
    }
  }

  private void reportPort(Entry entry) {
    if (entry.port() != 0) {
      reports.accept(new Report.PortChosen(entry.attempt(), entry.port()));
    }
  }

  private Entry entry(AttemptId attempt) {
    Entry known = journal.get(attempt);
    return known != null ? known : Entry.of(attempt, Map.of(), false, 0);
  }

  private static Exit vanished(boolean afterSignal, String why) {
    return new Exit(null, afterSignal, System.currentTimeMillis(), why);
  }
}
