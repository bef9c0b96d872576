package dev.allot.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.format.JobFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The client against a server that fails in chosen ways. */
class ClientTest {
  private static final JobFile JOB =
      JobFile.read(JobFile.document("command: [x]".getBytes(UTF_8)), "");

  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final List<String> outages = new ArrayList<>();
  private HttpServer server;
  private Client client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.start();
    URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    client = new Client(() -> new Endpoint(url, "token"), outages::add);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aSubmissionWhoseAnswerIsLostIsRepeatedUnderOneKey() {
    server.createContext(
        "/api/v1/jobs",
        exchange -> {
          seen.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
          reply(exchange, 201, seen.size() < 3 ? "{\"id\":" : "{\"id\":\"7\",\"warnings\":[]}");
        });
    assertThat(client.submit(JOB).id()).isEqualTo("7");
    assertThat(seen).hasSize(3).doesNotContainNull().containsOnly(seen.getFirst());
    assertThat(outages).hasSize(1);

    client.submit(JOB);
    assertThat(seen.getLast()).isNotEqualTo(seen.getFirst());
  }

  @Test
  void aBrokenStreamGoesOnAfterItsLastWholeLine() {
    server.createContext(
        "/api/v1/jobs/7/logs/watch",
        exchange -> {
          seen.add(String.valueOf(exchange.getRequestURI().getQuery()));
          reply(
              exchange,
              200,
              seen.size() == 1
                  ? "{\"task\":0,\"resume\":\"a&b\"}\n\n{\"task\":1,\"res"
                  : "{\"task\":1,\"resume\":\"c\",\"last\":true}\n");
        });
    List<Integer> tasks = new ArrayList<>();
    client.followOutput("7", Query.NONE, output -> tasks.add(output.task()));
    assertThat(tasks).containsExactly(0, 1);
    assertThat(seen).containsExactly("null", "resume=a&b");
  }

  @Test
  void theTokenFollowsNoRedirect() {
    server.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestURI().getPath());
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          reply(exchange, 302, "moved");
        });
    assertThatThrownBy(client::nodes)
        .isInstanceOf(ApiException.class)
        .hasMessageContaining("is it an Allot server?");
    assertThat(seen).containsExactly("/api/v1/nodes");
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
