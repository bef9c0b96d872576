package dev.allot.agent.metrics;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.Scrape;
import dev.allot.api.tls.Credentials;
import dev.allot.api.tls.Network;
import dev.allot.api.tls.Pin;
import dev.allot.api.wire.Authorization;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lone agent's port. Two routes need no more than the JDK's server, which keeps the agent small.
 */
public final class MetricsPort implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MetricsPort.class);
  private static final String PROMETHEUS = "/metrics";
  private static final String SNAPSHOT = "/metrics/snapshot";

  private final List<String> tokens;
  private final Supplier<CompletableFuture<Metrics>> source;
  private final Network network;
  private final @Nullable Credentials credentials;
  private final HttpServer server;

  /**
   * Starts listening.
   *
   * @param data where the port's own token is kept, and its root if it has TLS
   * @throws IOException with a message for the operator
   */
  public MetricsPort(
      Network network,
      int port,
      Path data,
      String token,
      Supplier<CompletableFuture<Metrics>> source)
      throws IOException {
    this.network = network;
    tokens = List.of(Pin.secretOf(PortSecrets.token(data)), Pin.secretOf(token));
    this.source = source;
    if (network.usesTls()) {
      credentials = new Credentials(network, PortSecrets.root(data), data, LOG::warn);
      HttpsServer secure = HttpsServer.create();
      secure.setHttpsConfigurator(new HttpsConfigurator(credentials.context()));
      server = secure;
    } else {
      credentials = null;
      server = HttpServer.create();
    }
    try {
      server.bind(new InetSocketAddress(network.listen(), port), 0);
    } catch (BindException e) {
      close();
      throw new IOException(network.cannotListen(port), e);
    }
    server.createContext("/", this::answer);
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  public URI url() {
    return URI.create(network.url(server.getAddress().getPort()) + PROMETHEUS);
  }

  @Override
  public void close() {
    try (credentials) {
      server.stop(0);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = String.valueOf(exchange.getRequestURI().getPath());
      if (!isAuthorized(exchange)) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
        refuse(
            exchange,
            HTTP_UNAUTHORIZED,
            "Unauthorized",
            "Authorization",
            "send 'Authorization: Bearer TOKEN', with the token from "
                + PortSecrets.TOKEN_FILE
                + " in the agent's data directory");
      } else if (!path.equals(PROMETHEUS) && !path.equals(SNAPSHOT)) {
        refuse(
            exchange,
            HTTP_NOT_FOUND,
            "Not Found",
            null,
            "an agent serves only " + PROMETHEUS + " and " + SNAPSHOT);
      } else if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        refuse(exchange, HTTP_BAD_METHOD, "Method Not Allowed", null, "metrics are read with GET");
      } else {
        serve(exchange, path.equals(SNAPSHOT));
      }
    }
  }

  private void serve(HttpExchange exchange, boolean asSnapshot) throws IOException {
    long timeout;
    try {
      timeout = Scrape.timeout(timeoutIn(exchange.getRequestURI().getQuery()));
    } catch (InputException e) {
      refuse(exchange, HTTP_BAD_REQUEST, "Bad Request", e.field(), e.problem());
      return;
    }
    Scrape scrape = new Scrape(List.of(source.get()));
    if (asSnapshot) {
      byte[] snapshot = Json.bytes(scrape.snapshot(timeout));
      reply(exchange, HTTP_OK, "application/json").write(snapshot);
    } else {
      scrape.prometheus().writeTo(reply(exchange, HTTP_OK, Exposition.CONTENT_TYPE));
    }
  }

  private boolean isAuthorized(HttpExchange exchange) {
    return Authorization.tokenIn(exchange.getRequestHeaders().getFirst("Authorization"))
        .filter(
            sent ->
                tokens.stream()
                    .anyMatch(
                        known ->
                            MessageDigest.isEqual(
                                Pin.secretOf(sent).getBytes(UTF_8), known.getBytes(UTF_8))))
        .isPresent();
  }

  private static @Nullable String timeoutIn(@Nullable String query) {
    if (query == null || query.isEmpty()) {
      return null;
    }
    String[] parameter = query.split("=", 2);
    if (!parameter[0].equals(Scrape.TIMEOUT)) {
      throw new InputException(
          Texts.printable(parameter[0]), 0, "unknown parameter; there is only " + Scrape.TIMEOUT);
    }
    return parameter.length == 2 ? parameter[1] : "";
  }

  private static void refuse(
      HttpExchange exchange, int status, String title, @Nullable String field, String detail)
      throws IOException {
    reply(exchange, status, "application/problem+json")
        .write(Json.bytes(new Problem(Problem.PLAIN, title, status, detail, field, null)));
  }

  private static OutputStream reply(HttpExchange exchange, int status, String contentType)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", contentType);
    exchange.sendResponseHeaders(status, 0);
    return exchange.getResponseBody();
  }
}
