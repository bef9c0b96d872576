package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.format.Document;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.TokenIssued;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The files in {@code deploy/}, on a real Prometheus. */
class PrometheusTest extends ServerFixture {
  private static final Path DEPLOY = Path.of("../deploy");
  private static final Pattern LISTENING = Pattern.compile("Listening on\" address=(\\S+)");
  private static final Pattern SELECTOR = Pattern.compile("\\w*\\{[^}]*}|allot_\\w+");

  private String prometheus;

  @Test
  void everyAlertHasAUnitTestThatPasses() throws Exception {
    Path tests = DEPLOY.resolve("alerts.test.yml");

    assertThat(Files.readString(tests))
        .contains(rules("alert").stream().map(alert -> "- alertname: " + alert + "\n").toList());
    assertThat(Programs.run("", "promtool", "test", "rules", tests.toString())).contains("SUCCESS");
  }

  @Test
  void itScrapesWithATokenAndEveryQueryNamesSeriesThatExist() throws Exception {
    join("a", 2);
    api.apply("queues: {lab/owner: {guarantee: {cpu: 1.5}, limit: {cpu: 2}}}");
    Path log = temporary.resolve("prometheus.log");
    Process process =
        Programs.command(
                "prometheus",
                "--config.file=" + configure(),
                "--storage.tsdb.path=" + temporary.resolve("tsdb"),
                "--web.listen-address=127.0.0.1:0")
            .redirectOutput(log.toFile())
            .start();
    try {
      eventually().until(() -> Files.readString(log).contains("Server is ready"));
      eventually().until(() -> LISTENING.matcher(Files.readString(log)).find());
      prometheus =
          LISTENING.matcher(Files.readString(log)).results().findFirst().orElseThrow().group(1);
      eventually().until(() -> !query("up == 1").isEmpty());

      assertThat(query("allot_queue_guarantee_cores{queue='lab'}").at("/0/value/1").asText())
          .isEqualTo("1.5");
      assertThat(queries())
          .hasSizeGreaterThan(40)
          .allSatisfy(
              query -> {
                query(query);
                assertThat(SELECTOR.matcher(query).results().map(MatchResult::group))
                    .isNotEmpty()
                    .allSatisfy(selector -> assertThat(query(selector)).as(selector).isNotEmpty());
              });
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private Path configure() throws IOException {
    Files.copy(DEPLOY.resolve("alerts.yml"), temporary.resolve("alerts.yml"));
    Files.writeString(
        temporary.resolve("allot.token"),
        api.send("POST", "tokens", "role: viewer").as(TokenIssued.class).token());
    return Files.writeString(
        temporary.resolve("prometheus.yml"),
        Files.readString(DEPLOY.resolve("prometheus.yml"))
            .replaceFirst("targets: .*", "targets: ['" + server.url().getAuthority() + "']")
            .replace("15s", "2s"));
  }

  /** Those of the rules, the panels and the variables, with values for Grafana's variables. */
  private List<String> queries() throws IOException {
    JsonNode dashboard = Json.MAPPER.readTree(DEPLOY.resolve("grafana-dashboard.json").toFile());
    List<String> queries = new ArrayList<>(rules("expr"));
    queries.addAll(dashboard.findValuesAsText("expr"));
    dashboard.findValuesAsText("query").stream()
        .filter(query -> query.startsWith("label_values"))
        .forEach(query -> queries.add(query.replaceFirst("label_values\\((.*), \\w+\\)", "$1")));
    Map.of(
            "$instance", server.url().getAuthority(),
            "$resource", "cpu",
            "$queue", "lab/owner",
            "$detail", "lab/owner",
            "$__rate_interval", "1m")
        .forEach((name, value) -> queries.replaceAll(query -> query.replace(name, value)));
    return queries;
  }

  private JsonNode query(String query) {
    URI uri =
        URI.create(
            "http://" + prometheus + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
    return api.send(HttpRequest.newBuilder(uri)).as(JsonNode.class).at("/data/result");
  }

  private static List<String> rules(String key) throws IOException {
    Mapping file = Document.read(Files.readAllBytes(DEPLOY.resolve("alerts.yml")), 1 << 20);
    return file.require("groups").list().stream()
        .flatMap(group -> group.mapping().require("rules").list().stream())
        .map(rule -> rule.mapping().require(key))
        .map(Value::text)
        .toList();
  }
}
