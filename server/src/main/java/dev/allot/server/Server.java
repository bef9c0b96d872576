package dev.allot.server;


import dev.allot.api.metrics.Metrics;
import dev.allot.api.wire.Role;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Listener;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.web.PageRoutes;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A running server: the store, the loop over it, and the HTTP port in front of both. */
public final class Server implements AutoCloseable {
  private final Parts parts;
  private final Store store;
  private final Term term;
  private final String adminToken;
  private final List<String> warnings;
  private final int port;

  private Server(ServerConfig config, Parts parts) throws IOException {
    this.parts = parts;
    DataDirectory data = parts.own(DataDirectory.lock(config.data()));
    store = parts.own(Store.open(data.database()));
    term = parts.own(Term.begin(config, store));
    QueueConfig queues = config.queues();
    warnings =
        queues == null
            ? List.of()
            : term.loop().write(batch -> batch.scheduler().configure(batch.now(), queues, true));
    adminToken = data.adminToken(term.tokens());
    port =
        parts
            .own(new Listener(config.port(), term.tokens(), term.routes(), term::configure))
            .port();
    parts.own(term.followers());
  }

  /**
   * Returns once the port is open.
   *
   * @throws StartException if the directory, the store or the port cannot be used
   * @throws Refusal if the scheduler turns down the queues
   */
  public static Server start(ServerConfig config) {
    Parts parts = new Parts();
    try {
      return new Server(config, parts);
    } catch (IOException | RuntimeException e) {
      parts.close();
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
    return term.tokens().issueTransient(Role.AGENT);
  }

  /**
   * Opens the web page signed in. Links are printed and end up in browsers' histories, so their
   * token is not stored, and ends with the server.
   */
  public URI signInLink() {
    return PageRoutes.signInLink(url(), term.tokens().issueTransient(Role.ADMIN));
  }

  /** Serves the metrics of something else in this process along with the server's. */
  public void includeMetrics(Supplier<CompletableFuture<Metrics>> source) {
    term.metrics().include(source);
  }

  /** What the scheduler had to say about the queues that it was started with. */
  public List<String> warnings() {
    return warnings;
  }

  /** Completes when {@code /healthz} turns to 200. */
  public CompletableFuture<Void> ready() {
    return term.ready().copy();
  }

  /** Completes when the scheduler has stopped: exceptionally, if it could not go on. */
  public CompletableFuture<Void> stopped() {
    return term.loop().stopped().copy();
  }

  /** Saves a snapshot and stops. Tasks keep running. */
  @Override
  public synchronized void close() {
    parts.close();
  }

  Routes routes() {
    return term.routes();
  }

  Followers followers() {
    return term.followers();
  }

  Loop loop() {
    return term.loop();
  }

  Store store() {
    return store;
  }
}
