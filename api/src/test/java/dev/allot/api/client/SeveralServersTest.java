package dev.allot.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.format.InputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a request finds the leader among servers that stand by, fail or freeze. */
class SeveralServersTest {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private final List<AutoCloseable> open = new ArrayList<>();
  private final List<String> seen = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  @Test
  void aWriteWaitsOutATakeoverAndLaterOnesGoStraightToTheLeader() throws IOException {
    URI leader = leader();
    URI standby =
        serve(
            "standby",
            exchange -> {
              exchange.getResponseHeaders().set(Endpoint.STANDBY_HEADER, "true");
              exchange.getResponseHeaders().set("Location", leader + "/api/v1/things");
              reply(exchange, seen.size() == 1 ? 503 : 307);
            });
    Http http = http(standby);

    assertThat(call(http, "POST")).isEqualTo("done");
    assertThat(call(http, "POST")).isEqualTo("done");
    assertThat(seen).containsExactly("standby {}", "standby {}", "leader {}", "leader {}");
  }

  @Test
  void aFrozenServerIsPassedOverAndIsSentNoRequest() throws IOException {
    ServerSocket frozen = frozen();

    assertThat(call(http(urlOf(frozen.getLocalPort()), leader()), "POST")).isEqualTo("done");
    try (Socket probe = frozen.accept()) {
      assertThat(new String(probe.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("GET /healthz");
    }
  }

  @Test
  void onlyARepeatableRequestIsSentAgainWhenItsFateIsUnknown() throws IOException {
    URI failing = serve("failing", HttpExchange::close);
    URI leader = leader();

    assertThatThrownBy(() -> call(http(failing), "POST"))
        .isInstanceOfSatisfying(
            UnreachableException.class, e -> assertThat(e.maybeDelivered()).isTrue());
    assertThat(seen).containsExactly("failing {}");

    assertThat(call(http(failing, leader), "GET")).isEqualTo("done");
  }

  @Test
  void aLeadersOwn503LeavesAWriteInDoubtAndAReadWaiting() throws IOException {
    Http http =
        http(
            serve(
                "leader",
                exchange -> {
                  exchange.getResponseHeaders().set("Retry-After", "1");
                  reply(exchange, seen.size() < 3 ? 503 : 200);
                }));

    assertThatThrownBy(() -> call(http, "POST")).isInstanceOf(UnreachableException.class);
    assertThat(call(http, "GET")).isEqualTo("done");
    assertThat(seen).containsExactly("leader {}", "leader ", "leader ");
  }

  @Test
  void aWaitEndsOnlyWhenTheServerFailsItsProbe() throws IOException {
    CompletableFuture<String> probed = new CompletableFuture<>();
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.createContext(
        "/healthz",
        exchange -> {
          reply(exchange, 503);
          probed.complete("slow");
        });
    server.start();
    Watchdog watchdog =
        new Watchdog(
            new Transport("t"), urlOf(server.getAddress().getPort()), Duration.ofMillis(10));
    try {
      assertThat(watchdog.<String>await(probed::get)).isEqualTo("slow");
    } finally {
      server.stop(0);
    }

    try (Socket stream = new Socket(LOOPBACK, frozen().getLocalPort())) {
      assertThatThrownBy(watchdog.watch(stream.getInputStream())::read)
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "https://a.invalid, t.pin, https://b.invalid:1/api?x, https://b.invalid:1",
    "https://a.invalid, t, https://a.invalid/api, https://a.invalid",
    "http://127.0.0.1:1, t, http://localhost:2/api, http://localhost:2",
    "https://a.invalid, t, https://b.invalid/api,",
    "https://a.invalid, t.pin, http://a.invalid/api,",
    "https://a.invalid, t.pin, http://127.0.0.1:2/api,",
    "http://127.0.0.1:1, t, http://127.0.0.1.invalid/api,",
    "http://127.0.0.1:1, t, /api,",
    "http://127.0.0.1:1, t, ,"
  })
  void aRedirectIsFollowedOnlyUnderTheSameTrust(
      URI url, String token, String location, URI leader) {
    assertThat(new Endpoint(url, token).leaderIn(url, location).orElse(null)).isEqualTo(leader);
  }

  @Test
  void aTokenIsNeverForAnotherMachineInTheClear() {
    assertThatThrownBy(() -> new Endpoint(URI.create("http://a.invalid"), "t"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("in the clear");
  }

  private static Http http(URI... servers) {
    return new Http(() -> new Endpoint(List.of(servers), "token"));
  }

  private static String call(Http http, String method) {
    byte[] body = method.equals("GET") ? null : "{}".getBytes(UTF_8);
    return http.call(method, "/things", Map.of(), body, String.class);
  }

  /** The kernel completes its connections, and nothing reads them. */
  private ServerSocket frozen() throws IOException {
    ServerSocket socket = new ServerSocket(0, 10, LOOPBACK);
    open.add(socket);
    return socket;
  }

  private URI leader() throws IOException {
    return serve("leader", exchange -> reply(exchange, 200));
  }

  private URI serve(String name, HttpHandler handler) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.createContext(
        "/api",
        exchange -> {
          seen.add(name + " " + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          handler.handle(exchange);
        });
    server.start();
    open.add(() -> server.stop(0));
    return urlOf(server.getAddress().getPort());
  }

  private static URI urlOf(int port) {
    return URI.create("http://127.0.0.1:" + port);
  }

  private static void reply(HttpExchange exchange, int status) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write("\"done\"".getBytes(UTF_8));
    }
  }
}
