package dev.allot.sim.trace;

import static dev.allot.sim.trace.Histories.score;
import static dev.allot.sim.trace.Histories.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.sim.score.Score;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SwfLogTest {
  /** Job 2 reserves the machine for 100s. Job 3 would end too late, and job 4 ends in time. */
  private static final String LOG =
      "; MaxNodes: 2 (of two processors)\n; MaxProcs: 4\n"
          + row(1, 1000, 100, 3, 100)
          + row(2, 1010, 50, 4, 50)
          + row(3, 1020, 5, 1, 200)
          + row(4, 1030, 90, 1, 70);

  @Test
  void fifoIsEasyBackfilling() throws IOException {
    Score score = score(new Replay(SwfLog.read(text(LOG)), List.of())).total();

    assertThat(score.jobs()).isEqualTo(4);
    assertThat(score.meanWait()).isEqualTo(Duration.ofSeconds((90 + 130) / 4));
    assertThat(score.maxWait()).isEqualTo(Duration.ofSeconds(130));
    assertThat(score.meanBoundedSlowdown()).isEqualTo(4.575);
    assertThat(score.used().get("cpu")).isEqualTo(300 + 200 + 5 + 70);
  }

  @Test
  void theWayInWhichItWasSavedChangesNothing() throws IOException {
    List<TraceJob> jobs = SwfLog.read(text(LOG)).jobs();

    for (InputStream form : Histories.savedForms(LOG)) {
      assertThat(SwfLog.read(form).jobs()).isEqualTo(jobs);
    }
    for (String separator : List.of("\t", ",", ";", "   ")) {
      assertThat(SwfLog.read(text(LOG.replace(" ", separator))).jobs()).isEqualTo(jobs);
    }
  }

  @Test
  void skippedRowsAreCountedByReason() throws IOException {
    String flawed =
        row(5, 0, 0, 1, 9)
            + row(6, 0, -1, 1, 9)
            + row(7, 0, 9, 1, -1)
            + row(8, 0, 9, 5, 9)
            + "9 0 0";

    assertThat(new Replay(SwfLog.read(text(LOG + flawed)), List.of()).skipped())
        .containsExactlyInAnyOrder(
            new Skipped("has no run time", 2, 7),
            new Skipped("has no requested time", 1, 9),
            new Skipped("would not fit on the empty cluster", 1, 10),
            new Skipped("does not have 18 fields", 1, 11));
  }

  @Test
  void aLogWithNoRequestedTimesRunsOnExactOnesAndSaysSo() throws IOException {
    Trace trace = SwfLog.read(text("; MaxProcs: 1\n" + row(1, 0, 9, 1, -1)));

    assertThat(trace.jobs().getFirst().timeLimit()).isEqualTo(9000);
    assertThat(new Replay(trace, List.of()).warnings())
        .singleElement()
        .asString()
        .contains("no requested times");
  }

  @Test
  void aJobWiderThanTheNodesIsAGang() throws IOException {
    List<NodeSpec> nodes =
        Stream.of("a", "b")
            .map(name -> new NodeSpec(name, Resources.of("cpu", 2000), Map.of()))
            .toList();

    Score score =
        score(new Replay(SwfLog.read(text(row(1, 0, 10, 3, 10) + row(2, 0, 10, 4, 10))), nodes))
            .total();

    assertThat(score.maxWait()).isEqualTo(Duration.ofSeconds(10));
    assertThat(score.used().get("cpu")).isEqualTo(70);
  }

  @Test
  void whatCannotBeReplayedIsRefusedWithTheCause() {
    assertThatThrownBy(() -> SwfLog.read(text("hello\n")))
        .hasMessage(
            "there is no job to replay; skipped 1 row, the first on line 1: does not have 18"
                + " fields");
    assertThatThrownBy(() -> new Replay(SwfLog.read(text(row(1, 0, 1, 1, 1))), List.of()))
        .hasMessageContaining("--nodes");
    assertThatThrownBy(() -> SwfLog.read(text("1".repeat(2 << 20))))
        .hasMessage("line 1: a row is longer than the limit of 1Mi");
  }

  private static String row(int job, int submit, int runtime, int processors, int limit) {
    return "%d %d 0 %d %d 1.5 -1 -1 %d -1 1 7 8 -1 -1 -1 -1 -1\n"
        .formatted(job, submit, runtime, processors, limit);
  }
}
