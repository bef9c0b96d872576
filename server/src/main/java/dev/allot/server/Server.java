package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.metrics.Metrics;
import dev.allot.api.wire.Role;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.access.TokenRoutes;
import dev.allot.server.access.Tokens;
import dev.allot.server.history.EventRoutes;
import dev.allot.server.history.Housekeeping;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Call;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Listener;
import dev.allot.server.http.Routes;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.JobRoutes;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.jobs.Submissions;
import dev.allot.server.jobs.WhyRoute;
import dev.allot.server.ledger.Ledger;
import dev.allot.server.ledger.LedgerRoutes;
import dev.allot.server.logs.LogRoutes;
import dev.allot.server.loop.Changes;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Rehearsals;
import dev.allot.server.loop.Stopped;
import dev.allot.server.metrics.MetricRoutes;
import dev.allot.server.metrics.TurnTimes;
import dev.allot.server.nodes.AgentSocket;
import dev.allot.server.nodes.Agents;
import dev.allot.server.nodes.NodeRoutes;
import dev.allot.server.queues.QueueRoutes;
import dev.allot.server.storage.Storage;
import dev.allot.server.storage.StorageRoutes;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.support.Bundled;
import dev.allot.server.terminals.TerminalRoute;
import dev.allot.server.web.PageRoutes;
import dev.allot.server.web.UsageRoute;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server: the store, the loop over it, and the HTTP port in front of both. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private final Deque<AutoCloseable> opened;
  private final Store store;
  private final Loop loop;
  private final Tokens tokens;
  private final Followers followers;
  private final Routes routes = new Routes();
  private final MetricRoutes metrics;
  private final String adminToken;
  private final List<String> warnings;
  private final CompletableFuture<Void> ready;
  private final int port;

  private Server(ServerConfig config, Deque<AutoCloseable> opened) throws IOException {
    this.opened = opened;
    DataDirectory data = own(DataDirectory.lock(config.data()));
    store = own(Store.open(data.database()));
    Jobs jobs = new Jobs(store);
    Attempts attempts = new Attempts(store);
    Ledger ledger = new Ledger(store);
    Changes changes = new Changes();
    Storage storage = new Storage(store.writer());
    Agents agents = new Agents(store.writer(), storage);
    store.writer().commit();
    TurnTimes times = new TurnTimes();
    loop =
        own(
            Loop.start(
                store.writer(), List.of(times, jobs, attempts, ledger, storage, agents, changes)));

    QueueConfig queues = config.queues();
    warnings =
        queues == null
            ? List.of()
            : loop.write(batch -> batch.scheduler().configure(batch.now(), queues, true));
    tokens = new Tokens(loop);
    adminToken = data.adminToken(tokens);
    ready = config.awaitsAgent() ? agents.firstJoin() : CompletableFuture.completedFuture(null);
    own(new Housekeeping(loop, store, config.retention()));

    followers = new Followers(changes);
    Rehearsals rehearsals = own(new Rehearsals(loop));
    routes.open("/healthz", this::health);
    routes.get(
        Routes.API + "/openapi.yaml",
        call ->
            call.reply(
                "application/yaml", Bundled.text(Server.class, "openapi.yaml").getBytes(UTF_8)));
    new Submissions(loop, rehearsals, storage).addTo(routes);
    new JobRoutes(loop, jobs, attempts, agents::usage, followers).addTo(routes);
    new WhyRoute(loop, jobs, ledger).addTo(routes);
    new LogRoutes(jobs, attempts, agents, followers).addTo(routes);
    new TerminalRoute(jobs, attempts, agents).addTo(routes);
    new QueueRoutes(loop, rehearsals).addTo(routes);
    new NodeRoutes(loop, agents).addTo(routes);
    new EventRoutes(store, followers).addTo(routes);
    new LedgerRoutes(ledger).addTo(routes);
    new StorageRoutes(loop, store, storage).addTo(routes);
    new TokenRoutes(tokens).addTo(routes);
    own(new UsageRoute(loop)).addTo(routes);
    new PageRoutes().addTo(routes);
    metrics = new MetricRoutes(loop, times);
    metrics.addTo(routes);
    port =
        own(new Listener(config.port(), tokens, routes, new AgentSocket(loop, agents)::configure))
            .port();
    own(followers);
  }

  /**
   * Returns once the port is open.
   *
   * @throws StartException if the directory, the store or the port cannot be used
   * @throws Refusal if the scheduler turns down the queues
   */
  public static Server start(ServerConfig config) {
    Deque<AutoCloseable> opened = new ArrayDeque<>();
    try {
      return new Server(config, opened);
    } catch (IOException | RuntimeException e) {
      closeAll(opened);
      throw switch (e) {
        case JavalinBindException _ ->
            new StartException(
                "cannot listen on port "
                    + config.port()
                    + ", which is in use or not allowed; choose another",
                e);
        case StoreFailure _ ->
            new StartException(
                "cannot use the store in " + config.data() + ": " + e.getMessage(), e);
        case RuntimeException other -> other;
        default ->
            new StartException("cannot use " + config.data() + " as the data directory: " + e, e);
      };
    }
  }

  public int port() {
    return port;
  }

  public URI url() {
    return URI.create("http://" + Listener.HOST + ":" + port);
  }

  /** The token that admin.token holds. */
  public String adminToken() {
    return adminToken;
  }

  /** A token for an agent in this process. It is not stored, and ends with the server. */
  public String agentToken() {
    return tokens.issueTransient(Role.AGENT);
  }

  /**
   * Opens the web page signed in. Links are printed and end up in browsers' histories, so their
   * token is not stored, and ends with the server.
   */
  public URI signInLink() {
    return PageRoutes.signInLink(url(), tokens.issueTransient(Role.ADMIN));
  }

  /** Serves the metrics of something else in this process along with the server's. */
  public void includeMetrics(Supplier<CompletableFuture<Metrics>> source) {
    metrics.include(source);
  }

  /** What the scheduler had to say about the queues that it was started with. */
  public List<String> warnings() {
    return warnings;
  }

  /** Completes when {@code /healthz} turns to 200. */
  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  /** Completes when the scheduler has stopped: exceptionally, if it could not go on. */
  public CompletableFuture<Void> stopped() {
    return loop.stopped().copy();
  }

  /** Saves a snapshot and stops. Tasks keep running. */
  @Override
  public synchronized void close() {
    closeAll(opened);
  }

  Routes routes() {
    return routes;
  }

  Followers followers() {
    return followers;
  }

  Loop loop() {
    return loop;
  }

  Store store() {
    return store;
  }

  private void health(Call call) {
    if (loop.stopped().isDone()) {
      throw new Stopped();
    } else if (!ready.isDone()) {
      throw new ApiError(HttpStatus.SERVICE_UNAVAILABLE, "the agent has not joined yet");
    }
    call.reply("text/plain", "ok\n".getBytes(UTF_8));
  }

  private <T extends AutoCloseable> T own(T part) {
    opened.push(part);
    return part;
  }

  private static void closeAll(Deque<AutoCloseable> opened) {
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        LOG.warn("A part of the server did not close cleanly", e);
      }
    }
  }
}
