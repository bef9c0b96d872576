package dev.allot.agent;

import dev.allot.agent.metrics.AgentMetrics;
import dev.allot.agent.storage.Storage;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.agent.supervisor.Tally;
import dev.allot.agent.supervisor.Workspace;
import dev.allot.api.client.Endpoint;
import dev.allot.api.format.Texts;
import dev.allot.api.metrics.Metrics;
import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this machine a node: keeps a supervisor running and connected to a server. Closing or
 * killing an agent leaves the tasks running.
 */
public final class Agent implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
  private static final long FIRST_SWEEP_MILLIS = 10 * Millis.SECOND;
  private static final long SWEEP_MILLIS = 10 * Millis.MINUTE;
  private static final long TALLY_MILLIS = 5 * Millis.SECOND;

  private final long startedAt = System.currentTimeMillis();
  private final AgentConfig config;
  private final DataDirectory data;
  private final SupervisorProcess supervisorProcess;
  private final Storage storage;
  private final Health health;

  private final CompletableFuture<Void> joined = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile SupervisorLink supervisor;
  private volatile @Nullable Session session;
  private final Map<URI, String> complaints = new ConcurrentHashMap<>();

  private Agent(AgentConfig config, DataDirectory data) throws IOException {
    this.config = config;
    this.data = data;
    health = new Health(config.health(), config.gpus());
    supervisorProcess = new SupervisorProcess(data);
    supervisor = openSupervisor();
    // Only now is it certain that no other agent has the directory.
    try {
      storage = new Storage(data, config.storage());
    } catch (IOException e) {
      supervisor.close();
      throw e;
    }
  }

  /**
   * Takes over the data directory and the tasks in it. This needs no server, and takes long enough
   * to be worth doing while one starts.
   *
   * @throws IOException with a message for the operator, such as that another agent is using it
   */
  public static Agent start(AgentConfig config) throws IOException {

    // Loads the client's classes while the supervisor starts.
    Thread.ofPlatform().daemon().start(() -> Dialer.plainClient().shutdownNow());
    Agent agent = new Agent(config, DataDirectory.claim(config.data()));
    Thread.ofPlatform().name("janitor").daemon().start(agent::keepTidy);
    Thread.ofPlatform().name("health").daemon().start(agent::watchHealth);
    return agent;
  }

  /** Dials the servers in turn, in the background, and again whenever the connection breaks. */
  public void join(List<URI> servers, String token) {
    Endpoint endpoint = new Endpoint(servers, token);
    Thread.ofPlatform().name("agent").daemon().start(() -> stayJoined(endpoint));
  }

  /**
   * Waits for the first welcome from a server.
   *
   * @throws IOException if a server refuses the node before that, or the agent is closed
   */
  public void awaitJoined() throws IOException, InterruptedException {
    try {
      joined.get();
    } catch (ExecutionException e) {
      throw new IOException(describe(Objects.requireNonNull(e.getCause())), e);
    }
  }

  /** Waits until every storage provider has recovered, for at most a minute each. */
  public void awaitStorage() throws IOException, InterruptedException {
    storage.awaitReady();
  }

  /** Begins to read the metrics. Those of tasks are left out if the supervisor does not answer. */
  public CompletableFuture<Metrics> metrics() {
    CompletableFuture<Optional<Tally>> tally = new CompletableFuture<>();
    supervisor.describe(snapshot -> tally.complete(Optional.of(snapshot.tally())));
    Session present = session;
    boolean connected = present != null && present.isConnected();
    return tally
        .completeOnTimeout(Optional.empty(), TALLY_MILLIS, TimeUnit.MILLISECONDS)
        .thenApply(
            tasks ->
                new AgentMetrics(
                    startedAt,
                    connected,
                    config.node().resources(),
                    present == null ? Resources.NONE : present.lendable(),
                    tasks,
                    storage.metrics()));
  }

  @Override
  public void close() {
    closed.complete(null);
    joined.completeExceptionally(new IOException("the agent was closed"));
    endSession("the agent was closed");
    synchronized (this) {
      supervisor.close();
    }
    storage.close();
  }

  private void stayJoined(Endpoint endpoint) {
    health.awaitFirstCheck();
    try (Dialer dialer = new Dialer(endpoint)) {
      while (!closed.isDone()) {
        Futures.completes(closed, attend(dialer));
      }
    }
  }

  /** Runs one session to its end, and returns the milliseconds to wait before the next. */
  private long attend(Dialer dialer) {
    URI server = dialer.server();
    Session next;
    try {
      next = nextSession(server);
    } catch (IOException e) {
      complain(server, describe(e));
      return dialer.moveOn(e, false);
    }
    Throwable why = next.run(dialer);
    if (why instanceof Session.Removed) {
      // It stays, since a service manager would restart it, and so bring the node back.
      LOG.warn("{}", why.getMessage());
      return Millis.NEVER;
    }
    long pauseMillis = dialer.moveOn(why, next.hasJoined());
    boolean fatal =
        why instanceof Session.Refused
            && dialer.isRefusedByAll()
            && joined.completeExceptionally(why);
    if (!fatal && !(why instanceof Dialer.Redirected)) {
      complain(server, "No connection to " + server + ": " + describe(why));
    }
    return pauseMillis;
  }

  private synchronized Session nextSession(URI server) throws IOException {
    if (supervisor.broken().isDone() && !closed.isDone()) {
      supervisor.close();
      supervisor = openSupervisor();
    }
    Session next = new Session(config, data, supervisor, storage, health, () -> welcomed(server));
    session = next;
    if (closed.isDone() || supervisor.broken().isDone()) {
      endSession("the supervisor is gone");
    }
    return next;
  }

  private SupervisorLink openSupervisor() throws IOException {
    SupervisorLink link = SupervisorLink.open(data, supervisorProcess);
    link.send(
        List.of(
            new Request.Configure(
                ProcessHandle.current().pid(),
                config.node().resources(),
                config.cgroups(),
                config.thresholds(),
                config.ports())));
    var _ = link.broken().thenRunAsync(() -> endSession("the supervisor is gone"));
    return link;
  }

  private void endSession(String why) {
    Session present = session;
    if (present != null) {
      present.end(new IOException(why));
    }
  }

  private void welcomed(URI server) {
    if (!complaints.isEmpty()) {
      complaints.clear();
      LOG.info("Joined {}", server);
    }
    joined.complete(null);
  }

  private void complain(URI server, String text) {
    if (!closed.isDone() && !text.equals(complaints.put(server, text))) {
      LOG.warn("{}; trying again", text);
    }
  }

  private void watchHealth() {
    health.watch(
        closed,
        fault -> {
          LOG.warn("The node is unfit: {}", Texts.printable(fault));
          Session present = session;
          if (present != null) {
            present.reportUnfit(fault);
          }
        });
  }

  private void keepTidy() {
    Janitor janitor = new Janitor(data, Janitor.Retention.DEFAULT);
    for (long wait = FIRST_SWEEP_MILLIS; !Futures.completes(closed, wait); wait = SWEEP_MILLIS) {
      long now = System.currentTimeMillis();
      CompletableFuture<Report.Snapshot> snapshot = new CompletableFuture<>();
      supervisor.describe(snapshot::complete);
      if (Futures.completes(snapshot, Millis.MINUTE)) {
        Set<String> live =
            snapshot.join().attempts().stream()
                .map(DataDirectory::name)
                .collect(Collectors.toSet());
        janitor.sweepWorkspaces(
            Workspace.allOf(config.workDirectory(), snapshot.join().membership()), live, now);
        janitor.sweep(live, now);
      }
    }
  }

  private static String describe(Throwable why) {
    return Objects.requireNonNullElse(why.getMessage(), why.toString());
  }
}
