package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which port has whose metrics. */
class MetricsIT {
  @AutoClose private final HttpClient http = HttpClient.newHttpClient();
  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
  }

  @Test
  void underUpOnePortHasTheServersAndTheAgents() throws Exception {
    box.up();
    runATask();
    URI url = box.endpoint().url();
    String token = box.endpoint().token();

    assertThat(get(url.resolve("/metrics/snapshot"), token))
        .contains("\"master/cpus_used\":0.5,", "\"slave/cpus_used\":0.5,");
    assertThat(get(url.resolve("/metrics"), token))
        .contains("allot_queue_used_cores{", "allot_agent_connected 1.0");
  }

  @Test
  void aLoneAgentHasItsOwn() throws Exception {
    box.server();
    String token = box.allot("token", "create", "--role", "agent").result();
    String server = box.endpoint().url().toString();
    Running agent =
        box.allot(Map.of("ALLOT_TOKEN", token), "agent", "--server", server, "--port", "0")
            .says("/metrics\n");
    runATask();
    URI url = URI.create(agent.out().substring(agent.out().lastIndexOf("http://")).strip());

    assertThat(get(url.resolve("/metrics/snapshot"), token))
        .contains("\"slave/cpus_used\":0.5,")
        .doesNotContain("master/");
    assertThat(get(url, token)).contains("allot_agent_tasks{state=\"running\"} 1.0");
  }

  private void runATask() throws IOException {
    box.submit("echo > ready; exec sleep 600", "resources: {cpu: 0.5}");
    box.awaitLine("ready");
  }

  private String get(URI url, String token) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url).header("Authorization", "Bearer " + token).build();
    return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}
