package dev.allot.server.nodes;

import static dev.allot.core.Millis.HOUR;
import static dev.allot.core.Millis.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.Millis;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SilencesTest {
  private Silences silences = new Silences(Patience.DEFAULT);
  private long now = HOUR;

  @Test
  void aNodeIsLostWhenItsTimeIsUpUnlessItHasReturned() {
    fallSilent("a", "b");
    assertThat(pass(5 * MINUTE - 1, 8)).isEmpty();
    assertThat(silences.describe("a", now - MINUTE + 1)).contains("silent for 4m; lost in 1m");
    silences.end("b");

    assertThat(pass(1, 9)).containsExactly("a");
    assertThat(silences.nextWake()).isEqualTo(Millis.NEVER);
  }

  @Test
  void whileManyAreSilentNoneIsLostAndTheLastGetTheirTimeAgain() {
    fallSilent("a", "b", "c", "d");
    assertThat(pass(HOUR, 6)).isEmpty();
    assertThat(silences.describe("a", now))
        .contains("silent for 1h; not taken for lost while 4 of 10 nodes are silent");
    silences.end("d");

    assertThat(pass(5 * MINUTE - 1, 7)).isEmpty();
    assertThat(pass(1, 7)).containsExactly("a", "b", "c");
  }

  @Test
  void oneNodeOfTwoIsLostButNotTheOnlyOne() {
    fallSilent("a");

    assertThat(pass(HOUR, 0)).isEmpty();
    assertThat(pass(5 * MINUTE, 1)).containsExactly("a");
  }

  @Test
  void timeInWhichTheServerWasAwayDoesNotCount() {
    fallSilent("a");
    pass(4 * MINUTE, 9);
    now += 2 * MINUTE;

    assertThat(pass(5 * MINUTE - 1, 9)).isEmpty();
    assertThat(silences.describe("a", now).orElseThrow()).contains("counted anew");
    assertThat(pass(1, 9)).containsExactly("a");
  }

  @Test
  void anOperatorCanChooseNeverToWaitOrNeverToGiveUp() {
    silences = new Silences(new Patience(MINUTE, 1));
    fallSilent(IntStream.range(0, 1000).mapToObj(i -> "n" + i).toArray(String[]::new));
    assertThat(pass(MINUTE, 0)).hasSize(1000);

    silences = new Silences(new Patience(Millis.NEVER, 1));
    fallSilent("a");
    assertThat(pass(Millis.DAY, 9)).isEmpty();
  }

  private void fallSilent(String... nodes) {
    List.of(nodes).forEach(node -> silences.begin(node, now));
  }

  /** Looks now, and then whenever it asks to be woken. */
  private List<String> pass(long millis, int connected) {
    long end = now + millis;
    List<String> lost = new ArrayList<>();
    for (; now <= end; now = Math.max(now, silences.nextWake())) {
      lost.addAll(silences.takeLost(now, connected));
    }
    now = end;
    return lost;
  }
}
