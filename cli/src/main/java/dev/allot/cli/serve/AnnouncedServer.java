package dev.allot.cli.serve;

import dev.allot.agent.Agent;
import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.connect.LocalServer;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.server.Server;
import dev.allot.server.ServerConfig;
import dev.allot.server.StartException;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A server in this process, which the user's other commands can be told about. */
public final class AnnouncedServer implements Closeable {
  private final Server server;
  private final Path data;
  private @Nullable Closeable announcement;

  AnnouncedServer(ServerConfig config) {
    try {
      server = Server.start(config);
    } catch (StartException e) {
      throw Failure.failed(String.valueOf(e.getMessage()));
    }
    data = config.data();
    Terminal.warn(server.warnings());
  }

  /** Without a writable home, the server is still of use to anyone who is given its token. */
  public void announce(long precedence) {
    if (!hasToken()) {
      return;
    }
    try {
      announcement = new LocalServer(url(), data.toRealPath(), precedence).announce();
    } catch (IOException e) {
      Terminal.note(
          "warning: your commands will need ALLOT_URL and ALLOT_TOKEN: " + Failure.describe(e));
    }
  }

  public URI signInLink() {
    return server.signInLink();
  }

  public URI url() {
    return server.url();
  }

  public Client client() {
    return Connection.to(() -> new Endpoint(url(), server.adminToken()));
  }

  boolean leads() {
    return server.leads();
  }

  boolean hasToken() {
    return !server.adminToken().isEmpty();
  }

  String agentToken() {
    return server.agentToken();
  }

  void includeMetricsOf(Agent agent) {
    server.includeMetrics(agent::metrics);
  }

  Path tokenFile() {
    return data.resolve(LocalServer.TOKEN_FILE);
  }

  /** Blocks until {@code stop} completes, and fails if the server dies first. */
  public void serveUntil(CompletableFuture<?> stop) {
    try {
      CompletableFuture.anyOf(stop, server.stopped()).join();
    } catch (CompletionException e) {
      throw Failure.failed("the server stopped: " + e.getCause());
    }
  }

  void awaitReady() {
    serveUntil(server.ready());
  }

  @Override
  public void close() {
    try (server) {
      if (announcement != null) {
        announcement.close();
      }
    } catch (IOException e) {
      throw Failure.of(e);
    }
  }
}
