package dev.allot.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.format.InputException;
import dev.allot.api.wire.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricChecksTest {
  private static Simulation run(String check) {
    String scenario =
        """
        queues: {ml/vision: {limit: {gpu: 0}}}
        nodes: [{name: n, resources: {cpu: 3}}]
        jobs: [{name: j, queue: ml/vision, count: 2, resources: {cpu: 0.5}}]
        expect:
          - %s
        """
            .formatted(check);
    return Simulation.run(ScenarioFile.read(scenario.getBytes(UTF_8)), Simulation.Observer.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vars: {preemptor_missing_attributes: 0, preemptor_attempts: null}",
        "snapshot: {master/tasks_running: '>=2', master/cpus_total: '>= 0.5'}",
        "snapshot: {master/cpus_percent: 0.333333}",
        "snapshot: {allocator/mesos/quota/roles/ml/vision/resources/gpus/limit: 0}",
        "jmx: {root: {AllocatedVCores: 1}, ml/vision: {AllocatedContainers: 2.0, MaxApps: null}}",
        "jmx: {gone: null, also: {AllocatedMB: null}}"
      })
  void holds(String check) {
    Simulation simulation = run(check);

    assertThat(simulation.checks()).isOne();
    assertThat(simulation.failures()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          snapshot: {master/tasks_running: 1}      | expected master/tasks_running to be 1 but found 2
          snapshot: {master/tasks_running: '>=3'}  | to be at least 3 but found 2
          snapshot: {master/tasks_lost: null}      | to be absent but found 0
          snapshot: {master/task_lost: '>=0'}      | it is absent; did you mean 'master/tasks_lost'?
          vars: {preemptor_attempts_for_prod: 1}   | to be 1 but found 0
          jmx: {ml: {AllocatedVcores: 1}}          | did you mean 'AllocatedVCores'?
          jmx: {vision: {AllocatedMB: 0}}          | there is no queue 'vision'; did you mean 'ml/vision'?
          jmx: {ml: null}                          | expected no queue 'ml' but found one
          """)
  void failsAndSaysWhy(String check, String message) {
    assertThat(run(check).failures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.message()).contains(message));
  }

  @ParameterizedTest
  @ValueSource(strings = {"'>1'", "'>='", "many", "NaN"})
  void refusesAnyOtherKindOfValue(String value) {
    assertThatThrownBy(() -> run("vars: {preemptor_attempts_for_prod: " + value + "}"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("line 5", "a number, '>=N' or null");
  }

  @Test
  void theReportHasTheSameMetrics() {
    JsonNode report = Json.MAPPER.valueToTree(Report.of(run("running: {j: 2}")));

    assertThat(report.get("vars").size()).isEqualTo(7);
    assertThat(report.get("snapshot").get("master/cpus_used").asText()).isEqualTo("1");
    assertThat(report.get("jmx").get("ml/vision").get("AllocatedContainers").asInt()).isEqualTo(2);
    assertThat(report.get("jmx").fieldNames())
        .toIterable()
        .containsExactly("root", "ml", "ml/vision");
  }
}
