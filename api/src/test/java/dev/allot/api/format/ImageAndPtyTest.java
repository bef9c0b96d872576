package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.Pty;
import dev.allot.api.wire.Json;
import dev.allot.core.job.Constraints;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageAndPtyTest {
  @Test
  void theSchedulerLearnsWhatFollowsFromThemAndTheyReadBack() {
    JobFile job = read("image: team/train:1.2, pty: {rows: 5}, constraints: {rack: a}");

    assertThat(job.spec().constraints())
        .isEqualTo(Constraints.exactly(Map.of("rack", "a", "podman", "true")));
    assertThat(job.spec().requeue()).isFalse();
    assertThat(job.launch().interactive())
        .isEqualTo(new Interactive(new Pty(5, 80, false), 120_000));
    assertThat(JobFile.read(JobFile.document(Json.bytes(job.toTree())), "")).isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          image: --privileged                    | an image's name
          image: a b                             | an image's name
          image: a, constraints: {podman: false} | needs a node with Podman
          pty: true, count: 2                    | has one task
          pty: true, retries: 1                  | is not retried
          pty: true, requeue: true               | is not queued again
          pty: true, output: file                | writes to its terminal
          pty: {patience: 2h}                    | from 1s to 1h
          """)
  void contradictionsAreRefused(String fields, String message) {
    assertThatThrownBy(() -> read(fields))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  private static JobFile read(String fields) {
    return JobFile.read(JobFile.document(("{command: [sh], " + fields + "}").getBytes(UTF_8)), "");
  }
}
