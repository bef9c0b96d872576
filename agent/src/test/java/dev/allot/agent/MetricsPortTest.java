package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.allot.agent.metrics.MetricsPort;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.tls.Network;
import dev.allot.api.wire.Json;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsPortTest {
  private static final String BEARER = "Bearer " + FakeServer.TOKEN;

  private final HttpClient http = HttpClient.newHttpClient();
  private TestNode node;
  private volatile Agent agent;
  private MetricsPort port;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    node = new TestNode(directory);
    agent = node.open();
    port =
        new MetricsPort(
            Network.LOOPBACK, 0, node.data.getParent(), FakeServer.TOKEN, () -> agent.metrics());
  }

  @AfterEach
  void stop() throws IOException {
    http.shutdownNow();
    port.close();
    node.close();
  }

  @Test
  void figuresFollowTheTasksAndSurviveARestart() throws Exception {
    assertThat(snapshot())
        .contains(
            entry("slave/registered", 0.0),
            entry("slave/cpus_total", 1.0),
            entry("slave/tasks_failed", 0.0));
    join();
    AttemptId finished = node.run("true");
    node.exit(finished);
    node.server.send(new ToAgent.Acknowledged(finished));
    node.exit(node.run("false"));
    node.run(TestNode.AWAIT_GO);
    AttemptId stubborn = node.run("trap '' TERM; echo > ready; " + TestNode.AWAIT_GO);
    node.line("ready");
    node.server.send(new ToAgent.Stop(stubborn, TestNode.LONG_GRACE));
    node.read(stubborn, 0, false);

    node.stopAgent();
    agent = node.open();
    join();

    assertThat(snapshot())
        .contains(
            entry("slave/registered", 1.0),
            entry("slave/cpus_used", 0.5),
            entry("slave/cpus_percent", 0.5),
            entry("slave/frameworks_active", 2.0),
            entry("slave/tasks_running", 1.0),
            entry("slave/tasks_killing", 1.0),
            entry("slave/tasks_finished", 1.0),
            entry("slave/tasks_failed", 1.0),
            entry("slave/executors_terminated", 2.0));
    node.stop(stubborn, 0);
    assertThat(get("/metrics", BEARER).body().lines())
        .contains(
            "allot_agent_connected 1.0",
            "allot_agent_used_cores{resource=\"cpu\"} 0.25",
            "allot_agent_tasks{state=\"stopping\"} 0.0",
            "allot_agent_attempts_ended_total{outcome=\"cancelled\"} 1.0");
  }

  @Test
  void onlyTheAgentsTokenIsAccepted() throws Exception {
    String basic = Base64.getEncoder().encodeToString(("any:" + FakeServer.TOKEN).getBytes(UTF_8));

    assertThat(get("/metrics", "Basic " + basic).statusCode()).isEqualTo(200);
    for (String header : List.of("", "Bearer", BEARER + "x", "Basic !")) {
      assertThat(get("/metrics", header).statusCode()).isEqualTo(401);
      assertThat(get("/metrics/snapshot", header).statusCode()).isEqualTo(401);
    }
  }

  @Test
  void mistakesAreNamed() throws Exception {
    assertThat(get("/metrics/snapshot?timeout=1mins", BEARER).body()).contains("slave/cpus_used");
    assertThat(get("/metrics/snapshot?timeout=soon", BEARER).body()).contains("400", "\"timeout\"");
    assertThat(get("/metrics/snapshot?jsonp=f", BEARER).body()).contains("400", "\"jsonp\"");
    assertThat(get("/vars", BEARER).statusCode()).isEqualTo(404);
    assertThatThrownBy(
            () ->
                new MetricsPort(
                    Network.LOOPBACK,
                    port.url().getPort(),
                    node.data.getParent(),
                    "t",
                    agent::metrics))
        .hasMessageContaining("in use");
  }

  private void join() throws Exception {
    agent.join(List.of(node.server.url()), FakeServer.TOKEN);
    node.server.take(ToServer.Hello.class);
    agent.awaitJoined();
  }

  private Map<String, Double> snapshot() throws Exception {
    return Json.MAPPER.readValue(get("/metrics/snapshot", BEARER).body(), new TypeReference<>() {});
  }

  private HttpResponse<String> get(String path, String authorization) throws Exception {
    return http.send(
        HttpRequest.newBuilder(port.url().resolve(path))
            .header("Authorization", authorization)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
