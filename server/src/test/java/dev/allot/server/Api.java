package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.allot.api.agent.Protocol;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.api.wire.Identity;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.QueuesApplied;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.UserStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A plain HTTP client, so that tests see what any user would. */
final class Api implements AutoCloseable {
  private final HttpClient http;
  private final Server server;
  private final Supplier<String> token;

  record Reply(int status, String body, HttpResponse<String> response) {
    <T> T as(Class<T> type) {
      assertThat(status).as(body).isBetween(200, 201);
      return parse(body, type);
    }

    Problem problem(int expected) {
      assertThat(status).as(body).isEqualTo(expected);
      assertThat(response.headers().firstValue("Content-Type").orElseThrow())
          .startsWith("application/problem+json");
      Problem problem = parse(body, Problem.class);
      assertThat(problem.status()).isEqualTo(expected);
      return problem;
    }
  }

  /** An open stream. */
  record Lines<T>(Stream<String> lines, Iterator<T> records) implements AutoCloseable {
    T next() {
      return records.next();
    }

    List<T> rest() {
      List<T> rest = new ArrayList<>();
      records.forEachRemaining(rest::add);
      return rest;
    }

    @Override
    public void close() {
      lines.close();
    }
  }

  Api(Server server) {
    this(
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(),
        server,
        server::adminToken);
  }

  private Api(HttpClient http, Server server, Supplier<String> token) {
    this.http = http;
    this.server = server;
    this.token = token;
  }

  /** The same connections, with another token. */
  Api with(String other) {
    return new Api(http, server, () -> other);
  }

  /** Adds a user with further keys, and acts as them. */
  Api addUser(String name, String keys) {
    send("POST", "users", "{name: " + name + ", " + keys + "}").as(UserStatus.class);
    return with(issue("user: " + name).token());
  }

  TokenIssued issue(String keys) {
    return send("POST", "tokens", "{" + keys + "}").as(TokenIssued.class);
  }

  Identity whoami() {
    return get("whoami").as(Identity.class);
  }

  /** Does not wait for the body, which may be a stream. */
  int statusOf(HttpRequest.Builder request) throws IOException {
    HttpResponse<InputStream> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    response.body().close();
    return response.statusCode();
  }

  /** A path that starts with a slash is whole; any other is below /api/v1. */
  HttpRequest.Builder anonymous(String path) {
    return HttpRequest.newBuilder(
        URI.create(server.url() + (path.startsWith("/") ? "" : "/api/v1/") + path));
  }

  HttpRequest.Builder request(String method, String path, String body) {
    return anonymous(path)
        .header("Authorization", "Bearer " + token.get())
        .method(method, HttpRequest.BodyPublishers.ofString(body));
  }

  Reply send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body(), response);
  }

  Reply send(String method, String path, String body) {
    return send(request(method, path, body));
  }

  Reply get(String path) {
    return send("GET", path, "");
  }

  /** Submits {@code true} with further keys, given as the inside of a YAML mapping. */
  String submit(String keys) {
    return send("POST", "jobs", "{command: ['true'], " + keys + "}").as(JobAccepted.class).id();
  }

  void apply(String queues) {
    send("PUT", "queues?force", queues).as(QueuesApplied.class);
  }

  JobStatus job(String id) {
    return get("jobs/" + id).as(JobStatus.class);
  }

  JobStatus cancel(String id) {
    return send("DELETE", "jobs/" + id, "").as(JobStatus.class);
  }

  List<String> jobIds(String query) {
    return get("jobs?" + query).as(JobPage.class).jobs().stream().map(JobStatus::id).toList();
  }

  List<EventLine> events(String query) {
    return get("events?" + query).as(EventPage.class).events();
  }

  List<Preemption> preemptions(String query) {
    return get("preemptions?" + query).as(PreemptionPage.class).preemptions();
  }

  <T> Lines<T> watch(String path, Class<T> type) {
    HttpResponse<Stream<String>> response =
        http.sendAsync(request("GET", path, "").build(), HttpResponse.BodyHandlers.ofLines())
            .join();
    assertThat(response.statusCode()).isEqualTo(200);
    return new Lines<>(
        response.body(),
        response.body().filter(line -> !line.isEmpty()).map(line -> parse(line, type)).iterator());
  }

  WebSocket connect(String token, WebSocket.Listener listener) {
    return http.newWebSocketBuilder()
        .header("Authorization", "Bearer " + token)
        .buildAsync(URI.create("ws://127.0.0.1:" + server.port() + Protocol.PATH), listener)
        .join();
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private static <T> T parse(String json, Class<T> type) {
    try {
      return Json.MAPPER.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
