package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.service.HealthCheck;
import dev.allot.api.service.Serving;
import dev.allot.api.wire.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServingKeysTest {
  @Test
  void aCheckTakesTheFirstPortAndHasDefaults() {
    assertThat(service("ports: [web, admin-ui], health: {http: '/up?deep=1'}").launch().serving())
        .isEqualTo(
            new Serving(
                List.of("web", "admin-ui"),
                new HealthCheck(
                    HealthCheck.Kind.HTTP,
                    "web",
                    "/up?deep=1",
                    List.of(),
                    10_000,
                    5_000,
                    3,
                    60_000)));
    assertThat(Serving.variableOf("admin-ui")).isEqualTo("ALLOT_PORT_ADMIN_UI");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ports: db",
        "ports: [a, b], health: {http: /, port: b, startup: 0s}",
        "ports: db, health: {tcp: db, interval: 2m, failures: 1}",
        "health: {command: [test, -e, ok], timeout: 1s}"
      })
  void whatIsWrittenReadsBack(String keys) {
    JobFile job = service(keys);
    assertThat(read(Json.text(job.toTree()))).isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ports: [8080]                                   | the node chooses the number
          ports: [a-b, a_b]                               | two ports would be in ALLOT_PORT_A_B
          health: {http: /}                               | needs a port of the task's own
          health: {}                                      | exactly one of
          ports: a, health: {http: /, tcp: a}             | exactly one of
          ports: a, health: {tcp: 22}                     | is not among the job's ports
          ports: a, health: {http: /, port: 80}           | is not among the job's ports
          ports: a, health: {tcp: a, port: a}             | goes with http
          ports: a, health: {http: 'http://a.invalid/'}   | only to the task's own port
          ports: a, health: {http: '@a.invalid/'}         | only to the task's own port
          ports: a, health: {http: '/a b'}                | percent-encoded
          ports: a, health: {http: '/100%'}               | is not a URL's path
          ports: a, health: {tcp: a, interval: 10ms}      | at least 1s
          ports: a, health: {tcp: a, failure: 1}          | did you mean 'failures'?
          health: {command: []}                           | must name a program
          """)
  void mistakesAreNamed(String keys, String message) {
    assertThatThrownBy(() -> service(keys))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aBatchJobHasNoCheck() {
    assertThatThrownBy(() -> read("{command: [a], health: {command: [b]}}"))
        .hasMessageContaining("is for services");
  }

  private static JobFile service(String keys) {
    return read("{command: [a], kind: service, " + keys + "}");
  }

  private static JobFile read(String text) {
    return JobFile.read(JobFile.document(text.getBytes(UTF_8)), "ana");
  }
}
