package dev.allot.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.InputException;
import dev.allot.core.Millis;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioFileTest {
  private static final String ONE_JOB =
      """
      nodes: [{name: n, resources: {cpu: 1}}]
      jobs: [{name: train, resources: {cpu: 1}, runtime: 90s}]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          expect: [{runing: {train: 1}}] | did you mean 'running'?
          expect: [{running: {trian: 1}}] | did you mean 'train'?
          expect: [{reasons: [fairshare]}] | did you mean 'fair_share'?
          changes: [{at: 1s}] | exactly one of cancel, node_down, drain, queues and uses
          changes: [{node_down: m}] | there is no node 'm'
          queues: {other: {}} | there is no queue 'default'
          changes: [{at: 1s, queues: {default: {guarantee: {cpu: 2}, limit: {cpu: 1}}}}] | more than its limit
          until: soon | until
          """)
  void badInputNamesItsCauseAndLine(String line, String cause) {
    assertThatThrownBy(() -> run(ONE_JOB + line))
        .isInstanceOfSatisfying(
            InputException.class, error -> assertThat(error.line()).isPositive())
        .hasMessageContaining(cause);
  }

  @Test
  void namesAreUnique() {
    assertThatThrownBy(() -> run("jobs: [{name: a}, {name: a}]"))
        .hasMessageContaining("already a job 'a'");
    assertThatThrownBy(
            () -> run("nodes: [{name: n, count: 2, resources: {}}, {name: n-1, resources: {}}]"))
        .hasMessageContaining("already a node 'n-1'");
  }

  @Test
  void aFailedCheckSaysWhenWhereAndWhat() {
    Simulation simulation =
        run(ONE_JOB + "expect: [{at: 100s, running: {train: 1}, started: {train: 5s}}]");

    assertThat(simulation.failures())
        .containsExactly(
            new Expectation.Failure(
                Duration.ofSeconds(100), 3, "running", "expected {train=1} but found {}"),
            new Expectation.Failure(
                Duration.ofSeconds(100), 3, "started", "expected train at 5s but found 0s"));
  }

  @Test
  void withoutAnEndItRunsUntilNothingMoreHappens() {
    assertThat(run(ONE_JOB).now()).isEqualTo(90 * Millis.SECOND);
  }

  @Test
  void entriesAfterTheEndAreIgnored() {
    Simulation simulation =
        run(
            ONE_JOB
                + "until: 10s\n"
                + "changes: [{at: 11s, cancel: train}]\n"
                + "expect: [{at: 12s, running: {}}]");

    assertThat(simulation.history().running()).isEqualTo(Map.of("train", 1));
    assertThat(simulation.failures()).isEmpty();
    assertThat(simulation.warnings()).singleElement().asString().contains("not checked");
  }

  private static Simulation run(String text) {
    return Simulation.run(ScenarioFile.read(text.getBytes(UTF_8)), Simulation.Observer.NONE);
  }
}
