package dev.allot.server;

import static dev.allot.api.agent.LogPiece.Source.STDERR;
import static dev.allot.api.agent.LogPiece.Source.STDOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.Output;
import dev.allot.core.job.AttemptId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LogsTest extends ServerFixture {
  @Test
  void aFollowerWaitsForTheStartAndGoesOnAcrossRetries() throws Exception {
    api.submit("retries: 1, retry_backoff: 1ms");
    try (Api.Lines<Output> log = api.watch("jobs/1/logs/watch", Output.class)) {
      FakeAgent agent = join("a", 1);
      AttemptId first = agent.expectRun();
      agent.write(first, STDOUT, "one ");
      assertThat(text(List.of(log.next()))).isEqualTo("one ");
      agent.write(first, STDERR, "two ");
      agent.exit(first, 1, false);
      AttemptId second = agent.expectRun();
      agent.write(second, STDOUT, "three");
      agent.exit(second, 0, false);

      List<Output> rest = log.rest();
      assertThat(text(rest)).isEqualTo("two three");
      assertThat(rest.getLast().last()).isTrue();
    }
    assertThat(api.get("jobs/1/logs").body()).isEqualTo("three");
    assertThat(api.get("jobs/1/logs?attempt=1").body()).isEqualTo("one two ");
    assertThat(api.get("jobs/1/logs?attempt=1&source=stderr").body()).isEqualTo("two ");
    api.get("jobs/1/logs?attempt=3").problem(404);
  }

  @Test
  void resumingAtAnyLineGivesExactlyTheRest() throws Exception {
    FakeAgent agent = join("a", 3);
    api.submit("count: 3");
    List<AttemptId> attempts = List.of(agent.expectRun(), agent.expectRun(), agent.expectRun());
    List<Output> lines = new ArrayList<>();
    try (Api.Lines<Output> log = api.watch("jobs/1/logs/watch", Output.class)) {
      for (int i = 0; i < 6; i++) {
        agent.write(attempts.get(i * 2 % 3), STDOUT, Integer.toString(i));
        lines.add(log.next());
      }
    }
    assertThat(text(lines)).isEqualTo("012345");

    for (int i = 0; i < lines.size(); i++) {
      String rest = read("follow=false&resume=" + lines.get(i).resume());
      assertThat(rest.chars().sorted().mapToObj(Character::toString).collect(Collectors.joining()))
          .isEqualTo("012345".substring(i + 1));
    }
  }

  @Test
  void theLogsOfAFinishedJobComeWholeAndInOrder() throws Exception {
    FakeAgent agent = join("a", 50);
    api.submit("count: 50");
    StringBuilder expected = new StringBuilder();
    for (int task = 0; task < 50; task++) {
      AttemptId attempt = agent.expectRun();
      for (int piece = 0; piece <= task % 3; piece++) {
        agent.write(attempt, STDOUT, task + " ");
        expected.append(task).append(' ');
      }
      agent.reportExit(attempt, 0, false);
    }
    eventually().until(() -> api.job("1").finished());

    assertThat(read("")).isEqualTo(expected.toString());
  }

  @Test
  void followingOneTaskEndsWithThatTask() throws Exception {
    FakeAgent agent = join("a", 2);
    api.submit("count: 2");
    agent.write(agent.expectRun(), STDOUT, "zero");
    AttemptId one = agent.expectRun();
    agent.write(one, STDOUT, "one");
    agent.exit(one, 0, false);

    assertThat(read("task=1")).isEqualTo("one");
  }

  @Test
  void aFollowerOutlastsItsAgentsAbsence() throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("");
    AttemptId attempt = agent.expectRun();
    disconnect(agent, "a");
    assertThat(api.get("jobs/1/logs").problem(503).detail()).contains("node a");
    assertThat(read("follow=false")).contains("not connected");

    try (Api.Lines<Output> log = api.watch("jobs/1/logs/watch", Output.class)) {
      agent = join("a", 1, attempt);
      agent.write(attempt, STDOUT, "back");
      agent.exit(attempt, 0, false);
      assertThat(text(log.rest())).isEqualTo("back");
    }
    agent.cleanUp(attempt);
    api.get("jobs/1/logs").problem(410);
    assertThat(read("")).contains("keeps no log");
  }

  @Test
  void aJobThatNeverStartedHasAnEmptyLog() {
    api.cancel(api.submit(""));

    assertThat(api.get("jobs/1/logs").body()).isEmpty();
    assertThat(read("")).isEmpty();
  }

  private String read(String query) {
    try (Api.Lines<Output> log = api.watch("jobs/1/logs/watch?" + query, Output.class)) {
      return text(log.rest());
    }
  }

  private static String text(List<Output> lines) {
    return lines.stream()
        .flatMap(line -> line.pieces().stream())
        .map(piece -> new String(piece.bytes(), UTF_8))
        .collect(Collectors.joining());
  }
}
