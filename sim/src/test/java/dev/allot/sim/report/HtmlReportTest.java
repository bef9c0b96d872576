package dev.allot.sim.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.UsageHistory;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import java.io.IOException;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a report holds. The server's tests look at one in a browser. */
class HtmlReportTest {
  private static final String CLUSTER =
      """
      queues: {owner: {guarantee: {cpu: 2}}, guest: {}}
      nodes: [{name: a, resources: {cpu: 2}}]
      """;

  @Test
  void aShortRunIsChartedExactly() throws IOException {
    UsageHistory history =
        historyOf(
            render(
                """
                jobs: [{name: j, queue: guest, at: 5s, count: 3, runtime: 1m, resources: {cpu: 1}}]
                until: 1h
                """));

    assertThat(history.times())
        .map(Instant::getEpochSecond)
        .containsExactly(0L, 5L, 65L, 125L, 3600L);
    assertThat(history.queues().getFirst().use()).containsExactly(0f, 2f, 1f, 0f, 0f);
    assertThat(history.queues().getFirst().waiting()).containsExactly(0f, 1f, 0f, 0f, 0f);
  }

  @Test
  void aLongRunGivesABoundedFileWithWholeTotals() throws IOException {
    String claims =
        IntStream.rangeClosed(1, 3000)
            .mapToObj(
                n ->
                    "  - {name: c%d, queue: owner, at: %dm, runtime: 20s, resources: {cpu: 2}}\n"
                        .formatted(n, n))
            .collect(Collectors.joining());
    String html =
        render("until: 100h\njobs:\n  - {name: g, queue: guest, resources: {cpu: 1}}\n" + claims);

    JsonNode data = dataOf(html);
    assertThat(html.length()).isLessThan(1_500_000);
    assertThat(data.at("/preemptions/shown")).hasSize(1000);
    assertThat(data.at("/preemptions/shown/0/claimant/name").asText()).isEqualTo("c3000");
    assertThat(data.at("/sums/queues/0/suffered").asInt()).isEqualTo(3000);
    UsageHistory history = historyOf(html);
    assertThat(history.times())
        .hasSizeBetween(Sampler.MOST_SAMPLES / 2, Sampler.MOST_SAMPLES)
        .isSorted()
        .doesNotHaveDuplicates()
        .startsWith(Instant.EPOCH);
    // The state after the last claim stands for the remaining 50 hours, so it must be a sample.
    int lastButOne = history.times().size() - 2;
    assertThat(history.times().get(lastButOne))
        .isBetween(Instant.ofEpochSecond(3000 * 60 + 20), Instant.ofEpochSecond(3010 * 60));
    assertThat(history.queues().getFirst().use()).endsWith(1f, 1f);
  }

  private static String render(String workload) {
    HtmlReport report = new HtmlReport();
    return report.render(
        Simulation.run(ScenarioFile.read((CLUSTER + workload).getBytes(UTF_8)), report));
  }

  private static JsonNode dataOf(String html) throws IOException {
    return Json.MAPPER.readTree(
        Pattern.compile("id=\"data\">([^<]*)</script>")
            .matcher(html)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }

  private static UsageHistory historyOf(String html) throws IOException {
    return Json.MAPPER.treeToValue(dataOf(html).at("/history/cpu"), UsageHistory.class);
  }
}
