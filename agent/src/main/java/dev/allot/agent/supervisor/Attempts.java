package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.DirectoryWatcher;
import dev.allot.agent.linux.EmptyDirectories;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Launches and ends attempts as {@link Convergence} decides, with all that they have on the node.
 * An attempt's log file is the trace that keeps it from being launched again.
 */
final class Attempts implements Convergence.Runner {
  /** So many launches in a row that fail by the node's fault make it unfit. */
  private static final int MOST_FAULTS = 3;

  private final DataDirectory data;
  private final Journal journal;
  private final EventLoop loop;
  private final Consumer<Report> reports;
  private final Convergence convergence;
  private final Tasks tasks;
  private final Enclosures enclosures;
  private final Monitor monitor;
  private final Checkpoints checkpoints;
  private final Followers followers;
  private final Strays strays;
  private final Volumes volumes;
  private final Terminals terminals;
  private final Containers containers;
  private final Checkups checkups;
  private final EmptyDirectories emptyDirectories = new EmptyDirectories();
  private final String boot = ProcessInfo.bootId();

  /** Of those that were launched and have not ended. */
  private final Map<AttemptId, Workspace> workspaces = new HashMap<>();

  private PortRange portRange = PortRange.DEFAULT;
  private int faults;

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
    convergence = new Convergence(journal, this, reports);
    enclosures = new Enclosures(data, journal.membership(), loop);
    tasks = new Tasks(loop, enclosures, this::gone);
    checkpoints = new Checkpoints(data, loop, files, reports);
    followers = new Followers(loop, this::answer);
    terminals = new Terminals(loop, tasks, this::hasEnded, reports);
    containers = new Containers(data, journal, tasks, reports);
    checkups = new Checkups(loop, tasks, reports);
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
      case Request.Start start -> convergence.start(start);
      case Request.Stop stop -> convergence.stop(stop);
      case Request.Forget forget -> forget(forget.attempt());
      case Request.AwaitLog await -> awaitLog(await);
      case Request.CallTerminal call -> terminals.handle(call);
    }
  }

  void commit() throws IOException {
    if (convergence.hasUnlaunched()) {
      makeDirectories();
    }
    convergence.commit();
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
    portRange = settings.ports();
  }

  private void describe() {
    reports.accept(
        new Report.Snapshot(
            journal.membership(),
            convergence.attempts(),
            Tally.of(journal, tasks),
            enclosures.isolation()));
  }

  private void join(Request.Joined joined) {
    followers.clear();
    monitor.reportAgain();
    convergence.join(joined);
  }

  @Override
  public void markAsRun(AttemptId attempt) throws IOException {
    data.log(attempt).toFile().createNewFile();
  }

  @Override
  public boolean hasRun(AttemptId attempt) {
    return data.log(attempt).toFile().exists();
  }

  @Override
  public List<Integer> choosePorts(int count) {
    return portRange.choose(count, journal.entries());
  }

  @Override
  public boolean isHealthy(AttemptId attempt) {
    return tasks.get(attempt) != null && checkups.passes(attempt);
  }

  @Override
  public void launch(Request.Start start) {
    AttemptId attempt = start.attempt();
    Entry entry = convergence.entry(attempt);
    LogWriter log = new LogWriter(data, attempt);
    Output output = new Output(loop, log, start.attached(), () -> followers.wake(attempt));
    try {
      if (!start.terms().refusal().isEmpty()) {
        throw new Spawner.Failure(Spawner.Failure.CANNOT_RUN, start.terms().refusal());
      } else if (Ports.wantedBy(start) > 0 && entry.ports().equals(Ports.NONE)) {
        throw new Spawner.Failure(
            Spawner.Failure.CANNOT_RUN, "too few of the node's ports " + portRange + " are free");
      }
      String marker = Marker.of(journal.membership(), attempt);
      Origin origin = prepare(start, marker, entry.ports());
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
      checkups.begin(task, start, entry.ports());
      faults = 0;
      if (log.end() > 0) {
        followers.wake(attempt);
      }
    } catch (Spawner.Failure failure) {
      String why = String.valueOf(failure.getMessage());
      log.note(why);
      if (failure.isNodesFault() && ++faults >= MOST_FAULTS) {
        reports.accept(new Report.Unfit(faults + " launches in a row failed: " + why));
      }
      // Without a code it is lost, and its job pays no retry for the node's fault.
      Integer code = failure.isNodesFault() ? null : failure.code();
      end(attempt, new Exit(code, false, System.currentTimeMillis(), why), output, null);
    }
  }

  private Origin prepare(Request.Start start, String marker, Ports ports) throws Spawner.Failure {
    List<String> variables = new ArrayList<>(start.environment());
    variables.add(Marker.NAME + "=" + marker);
    variables.addAll(ports.variables());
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
      throw Spawner.Failure.ofNode("cannot make the scratch directory " + e.getMessage());
    }
  }

  private long unsavedMillis(Task task) {
    return System.currentTimeMillis()
        - Math.max(task.startedAt(), checkpoints.last(task.attempt()));
  }

  @Override
  public void stop(AttemptId attempt, long graceMillis) {
    tasks.stop(attempt, graceMillis);
  }

  @Override
  public void endVanished(AttemptId attempt, boolean afterSignal, String why) {
    end(attempt, new Exit(null, afterSignal, System.currentTimeMillis(), why), null, null);
  }

  @Override
  public long lastCheckpoint(AttemptId attempt) {
    return checkpoints.last(attempt);
  }

  private void lose(Entry entry) {
    boolean rebooted = !entry.birth().isEmpty() && !entry.birth().startsWith(boot);
    String why = rebooted ? "its node was restarted" : "the supervisor on its node was killed";
    endVanished(entry.attempt(), false, why);
  }

  private void gone(Task task) {
    checkups.end(task.attempt());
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
    convergence.ended(attempt, checkpoints.finish(attempt), full, usage);
    followers.wake(attempt);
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
    if (!emptyDirectories.remove(scratch.toPath())) {
      scratch.setLastModified(endedAt);
    }
  }

  private void forget(AttemptId attempt) {
    Entry entry = convergence.forget(attempt);
    if (entry != null && entry.savedAt() > 0) {
      data.workspace().checkpoint(attempt).toFile().delete();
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
    return entry == null ? hasRun(attempt) : entry.exit() != null;
  }
}
