package dev.allot.server.http;

import dev.allot.api.agent.Protocol;
import dev.allot.server.access.Tokens;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.websocket.WsConfig;
import java.util.function.Consumer;

/** The HTTP port. */
public final class Listener implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private static final int MAX_HEADER_BYTES = 32 << 10;

  private final Javalin javalin;

  /** Starts listening. */
  public Listener(int port, Tokens tokens, Routes routes, Consumer<WsConfig> agentSocket) {
    Gate gate = new Gate(tokens);
    javalin =
        Javalin.create(
            config -> {
              tune(config);
              routes
                  .all()
                  .forEach(
                      route ->
                          config.routes.addHttpHandler(
                              route.method(), route.path(), context -> gate.serve(route, context)));
              config.routes.wsBeforeUpgrade(gate::admitAgent);
              config.routes.ws(Protocol.PATH, agentSocket);
              Failures.handle(config.routes, gate);
            });
    javalin.start(HOST, port);
  }

  public int port() {
    return javalin.port();
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void tune(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.concurrency.useVirtualThreads = true;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(MAX_HEADER_BYTES));
    config.jetty.modifyServer(server -> server.setErrorHandler(Failures::answerMalformed));
    config.jetty.modifyWebSocketServletFactory(
        sockets -> sockets.setMaxTextMessageSize(Protocol.MAX_BATCH_BYTES));
  }
}
