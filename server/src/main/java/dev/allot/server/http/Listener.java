package dev.allot.server.http;

import dev.allot.api.agent.Protocol;
import dev.allot.api.tls.Network;
import dev.allot.server.ServerConfig;
import dev.allot.server.StartException;
import dev.allot.server.leader.Standing;
import dev.allot.server.tls.ServerTls;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.util.JavalinException;
import io.javalin.websocket.WsConfig;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/** The server's port, which stays open while leadership comes and goes. */
public final class Listener implements AutoCloseable {
  private static final int MAX_HEADER_BYTES = 32 << 10;

  /** Every agent dials a new leader within a second or two. The kernel may allow fewer. */
  private static final int BACKLOG = 16_384;

  private final @Nullable ServerTls tls;
  private final Javalin javalin;
  private final URI url;

  /**
   * Starts listening. With TLS, the store has the pin for tokens once this returns.
   *
   * @param standing asked once for each request
   * @throws StartException if the port or the certificate cannot be used
   */
  public Listener(
      ServerConfig settings,
      ServerTls.Shared shared,
      Supplier<Standing> standing,
      Consumer<WsConfig> agentSocket) {
    Network network = settings.network();
    tls = network.usesTls() ? new ServerTls(settings, shared) : null;
    Dispatcher dispatcher = new Dispatcher(standing);
    javalin =
        Javalin.create(
            config -> {
              tune(config);
              Dispatcher.configure(config);
              config.jetty.addConnector((server, http) -> connector(settings, tls, server, http));
              config.jetty.modifyServletContextHandler(
                  handler ->
                      handler.addFilter(dispatcher, "/*", EnumSet.of(DispatcherType.REQUEST)));
              config.routes.wsBeforeUpgrade(Dispatcher::admitAgent);
              config.routes.ws(Protocol.PATH, agentSocket);
            });
    try {
      javalin.start();
    } catch (JavalinException e) {
      if (tls != null) {
        tls.close();
      }
      throw e.getCause() instanceof IOException
          ? new StartException(network.cannotListen(settings.port()), e)
          : e;
    }
    url = network.url(javalin.port());
  }

  public int port() {
    return javalin.port();
  }

  /** Where clients, agents and other servers reach this one. */
  public URI url() {
    return url;
  }

  @Override
  public void close() {
    try (tls) {
      javalin.stop();
    }
  }

  private static ServerConnector connector(
      ServerConfig settings, @Nullable ServerTls tls, Server server, HttpConfiguration http) {
    ServerConnector connector =
        tls == null
            ? new ServerConnector(server, new HttpConnectionFactory(http))
            : new ServerConnector(server, tls.protocols(http));
    connector.setHost(settings.network().listen().getHostAddress());
    connector.setPort(settings.port());
    connector.setAcceptQueueSize(BACKLOG);
    return connector;
  }

  private static void tune(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.concurrency.useVirtualThreads = true;
    config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(MAX_HEADER_BYTES));
    config.jetty.modifyServer(server -> server.setErrorHandler(Failures::answerMalformed));
    config.jetty.modifyWebSocketServletFactory(
        sockets -> sockets.setMaxTextMessageSize(Protocol.MAX_BATCH_BYTES));
  }
}
