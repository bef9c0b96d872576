package dev.allot.agent.metrics;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.Scrape;
import dev.allot.api.wire.Authorization;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lone agent's port. Two routes need no more than the JDK's server, which keeps the agent small.
 */
public final class MetricsPort implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String PROMETHEUS = "/metrics";
  private static final String SNAPSHOT = "/metrics/snapshot";

  private final byte[] token;
  private final Supplier<CompletableFuture<Metrics>> source;
  private final HttpServer server;

  /**
   * Starts listening.
   *
   * @throws IOException with a message for the operator
   */
  public MetricsPort(int port, String token, Supplier<CompletableFuture<Metrics>> source)
      throws IOException {
    this.token = token.getBytes(UTF_8);
    this.source = source;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.ofLiteral(HOST), port), 0, "/", this::answer);
    } catch (BindException e) {
      throw new IOException(
          "cannot listen on port " + port + ", which is in use or not allowed; choose another", e);
    }
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  public URI url() {
    return URI.create("http://" + HOST + ":" + server.getAddress().getPort() + PROMETHEUS);
  }

  @Override
  public void close() {
    server.stop(0);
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
            "send 'Authorization: Bearer TOKEN', with the token that this agent joined with");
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
        .filter(sent -> MessageDigest.isEqual(sent.getBytes(UTF_8), token))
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
