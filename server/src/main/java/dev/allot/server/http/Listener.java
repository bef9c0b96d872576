package dev.allot.server.http;

import dev.allot.api.agent.Protocol;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.Role;
import dev.allot.server.access.Tokens;
import dev.allot.server.loop.Stopped;
import dev.allot.server.store.StoreFailure;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.websocket.WsConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP port. It checks tokens, and turns every failure into a problem. */
public final class Listener implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  private static final String PROBLEM_JSON = "application/problem+json";
  private static final int MAX_HEADER_BYTES = 32 << 10;

  private final Tokens tokens;
  private final Javalin javalin;

  /** Starts listening. */
  public Listener(int port, Tokens tokens, Routes routes, Consumer<WsConfig> agentSocket) {
    this.tokens = tokens;
    javalin =
        Javalin.create(
            config -> {
              tune(config);
              routes
                  .all()
                  .forEach(
                      route ->
                          config.routes.addHttpHandler(
                              route.method(), route.path(), context -> serve(route, context)));
              config.routes.wsBeforeUpgrade(context -> require(Role.AGENT, context));
              config.routes.ws(Protocol.PATH, agentSocket);
              handleFailures(config.routes);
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
    config.jetty.modifyServer(server -> server.setErrorHandler(Listener::answerMalformed));
    config.jetty.modifyWebSocketServletFactory(
        sockets -> sockets.setMaxTextMessageSize(Protocol.MAX_BATCH_BYTES));
  }

  private void serve(Routes.Route route, Context context) throws IOException, InterruptedException {
    // Logs and names are users' text, which a browser must never take for a page.
    context.header("X-Content-Type-Options", "nosniff");
    Role role = route.role();
    if (role != null) {
      require(role, context);
    }
    route.action().answer(new Call(context, route.parameters()));
  }

  /** An admin may do what any role may. */
  private void require(Role needed, Context context) {
    String header = context.header("Authorization");
    Role role = tokens.roleOf(header).orElseThrow(() -> unauthorized(header));
    if (role != needed && role != Role.ADMIN) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "Authorization",
          role == Role.AGENT
              ? "an agent's token is good only for " + Protocol.PATH
              : "a viewer's token is good only for the metrics");
    }
  }

  private static ApiError unauthorized(@Nullable String header) {
    return new ApiError(
        HttpStatus.UNAUTHORIZED,
        "Authorization",
        header == null
            ? "a token is needed: send 'Authorization: Bearer TOKEN', with the token from"
                + " admin.token in the server's data directory"
            : "this server does not know the token");
  }

  private void handleFailures(RoutesConfig routes) {
    routes.exception(
        HttpResponseException.class, (e, context) -> fail(context, unrouted(e, context)));
    routes.exception(
        Exception.class,
        (e, context) -> {
          ApiError error = errorFor(e, context);
          if (!context.res().isCommitted()) {
            fail(context, error);
          } else {
            // Too late for a status. A clean end would pass off part of a reply as the whole.
            ServletContextRequest.getServletContextRequest(context.req())
                .getServletChannel()
                .getEndPoint()
                .close();
          }
        });
  }

  private ApiError unrouted(HttpResponseException e, Context context) {
    String header = context.header("Authorization");
    if (tokens.roleOf(header).isEmpty()) {
      return unauthorized(header);
    }
    e.getDetails().values().stream()
        .findFirst()
        .filter(_ -> e.getStatus() == HttpStatus.METHOD_NOT_ALLOWED.getCode())
        .ifPresent(methods -> context.header("Allow", methods));
    return new ApiError(
        HttpStatus.forStatus(e.getStatus()),
        "there is no route "
            + context.method()
            + " "
            + Texts.quote(context.path())
            + "; "
            + Routes.API
            + "/openapi.yaml lists them");
  }

  private static ApiError errorFor(Exception failure, Context context) {
    return switch (failure) {
      case ApiError error -> error;
      case InputException input -> ApiError.of(input);
      case StoreFailure store when !context.method().equals(HandlerType.GET) ->
          ApiError.unwritable(store);
      case Stopped _ -> new ApiError(HttpStatus.SERVICE_UNAVAILABLE, "the server is stopping");
      case IOException _ -> new ApiError(HttpStatus.BAD_REQUEST, "the request broke off");
      default -> {
        LOG.error("{} {} failed", context.method(), Texts.quote(context.path()), failure);
        yield new ApiError(
            HttpStatus.INTERNAL_SERVER_ERROR, "the server failed; its log has the cause");
      }
    };
  }

  private static void fail(Context context, ApiError error) {
    Problem problem = error.problem();
    context.res().resetBuffer();
    if (problem.status() == HttpStatus.UNAUTHORIZED.getCode()) {
      // Basic is accepted but not offered: a browser would then add it to any site's requests.
      context.header("WWW-Authenticate", "Bearer");
    }
    context.status(problem.status()).contentType(PROBLEM_JSON).result(Json.bytes(problem));
  }

  /** For requests that Jetty turns down before any route sees them. */
  private static boolean answerMalformed(Request request, Response response, Callback done) {
    HttpStatus status = HttpStatus.forStatus(response.getStatus());
    String detail =
        Objects.toString(request.getAttribute(ErrorHandler.ERROR_MESSAGE), status.getMessage());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, PROBLEM_JSON);
    response.write(true, ByteBuffer.wrap(Json.bytes(new ApiError(status, detail).problem())), done);
    return true;
  }
}
