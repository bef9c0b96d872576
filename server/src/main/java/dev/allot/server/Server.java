package dev.allot.server;

import dev.allot.api.metrics.Metrics;
import dev.allot.api.wire.Role;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Listener;
import dev.allot.server.http.Routes;
import dev.allot.server.leader.AgentSockets;
import dev.allot.server.leader.Election;
import dev.allot.server.leader.Reign;
import dev.allot.server.leader.Standby;
import dev.allot.server.leader.Standing;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Copies;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Replica;
import dev.allot.server.store.Schema;
import dev.allot.server.store.Sqlite;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Tenure;
import dev.allot.server.store.Unavailable;
import dev.allot.server.web.PageRoutes;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running server: the store, the port, and between them a {@link Term} whenever it leads. */
public final class Server implements AutoCloseable {
  private final Parts parts;
  private final ServerConfig config;
  private final DataDirectory data;
  private final Store store;
  private final AgentSockets sockets = new AgentSockets();
  private final Listener listener;
  private final CompletableFuture<Void> stopped;
  private final List<String> warnings;
  private volatile Supplier<Standing> standing = () -> Standby.unready("the server is starting");
  private volatile @Nullable Term term;
  private volatile String adminToken;

  private Server(ServerConfig config, Parts parts) throws IOException {
    Postgres shared = config.store();
    this.parts = parts;
    this.config = config;
    data = parts.own(DataDirectory.lock(config.data()));
    adminToken = data.adminToken();
    store =
        parts.own(
            Store.open(shared == null ? data.database() : shared, Schema.CURRENT, config.data()));
    listener =
        parts.own(new Listener(config, store::shared, () -> standing.get(), sockets::configure));
    if (shared == null) {
      Reign only = parts.own(begin(Tenure.sole(), new Replica(store).catchUp()));
      stopped = only.stopped();
      warnings = applyQueues();
      standing = only::standing;
    } else {
      Election election = parts.own(new Election(store, shared, listener.url(), this::begin));
      stopped = election.stopped();
      election.enter();
      warnings = applyQueues();
      standing = election::standing;
    }
  }

  /**
   * Returns once the server leads or stands by.
   *
   * @throws StartException if the directory, the store or the port cannot be used
   * @throws Refusal if the scheduler turns down the queues
   */
  public static Server start(ServerConfig config) {
    Postgres shared = config.store();
    Parts parts = new Parts();
    try {
      return new Server(config, parts);
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw switch (e) {
        case StoreFailure _, Unavailable _ ->
            new StartException(
                "cannot use the store in "
                    + (shared == null ? config.data() : shared)
                    + ": "
                    + e.getMessage(),
                e);
        case RuntimeException other -> other;
        default ->
            new StartException("cannot use " + config.data() + " as the data directory: " + e, e);
      };
    }
  }

  public boolean leads() {
    return standing.get() instanceof Standing.Leading;
  }

  public int port() {
    return listener.port();
  }

  public URI url() {
    return listener.url();
  }

  /** The token that admin.token holds; empty on a server that has no such file. */
  public String adminToken() {
    return adminToken;
  }

  /** A token for an agent in this process. It is not stored, and ends with the term. */
  public String agentToken() {
    return term().tokens().issueTransient(Role.AGENT);
  }

  /**
   * Opens the web page signed in. Links are printed and end up in browsers' histories, so their
   * token is not stored, and ends with the server.
   */
  public URI signInLink() {
    return PageRoutes.signInLink(url(), term().tokens().issueTransient(Role.ADMIN));
  }

  /** Serves the metrics of something else in this process along with the server's. */
  public void includeMetrics(Supplier<CompletableFuture<Metrics>> source) {
    term().metrics().include(source);
  }

  /** What the scheduler had to say about the queues that it was started with. */
  public List<String> warnings() {
    return warnings;
  }

  /** Completes when {@code /healthz} turns to 200. */
  public CompletableFuture<Void> ready() {
    return term == null ? CompletableFuture.completedFuture(null) : term().ready().copy();
  }

  /** Completes when the server has stopped: exceptionally, if it could not go on. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  /** Saves a snapshot and stops. Tasks keep running. */
  @Override
  public synchronized void close() {
    parts.close();
  }

  Routes routes() {
    return term().routes();
  }

  Followers followers() {
    return term().followers();
  }

  Loop loop() {
    return term().loop();
  }

  Store store() {
    return store;
  }

  private Term term() {
    Term present = term;
    if (present == null) {
      throw new StartException("another server leads on this store, so this one can only stand by");
    }
    return present;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Forgetting the term throws nothing.
  private Reign begin(Tenure tenure, Replica replica) {
    Term next = Term.begin(config, store, tenure, replica, sockets);
    try {
      if (isFirstServer()) {
        adminToken = data.adminToken(next.tokens());
      }
    } catch (IOException | RuntimeException e) {
      next.close();
      throw e instanceof RuntimeException other
          ? other
          : new StartException("cannot write admin.token in " + config.data() + ": " + e, e);
    }
    term = next;
    next.stopped().whenComplete((_, _) -> term = null);
    return next;
  }

  private boolean isFirstServer() throws IOException {
    if (store.database() instanceof Sqlite) {
      return true;
    }
    String id = data.serverId();
    return store.shared(Copies.FIRST_SERVER, () -> id).equals(id);
  }

  /** A standby's queue file would be out of date by the time that it took over. */
  private List<String> applyQueues() {
    QueueConfig queues = config.queues();
    if (queues == null) {
      return List.of();
    } else if (term == null) {
      return List.of("the queue file is not applied, as another server leads; use 'allot apply'");
    }
    return term().loop().write(batch -> batch.scheduler().configure(batch.now(), queues, true));
  }
}
