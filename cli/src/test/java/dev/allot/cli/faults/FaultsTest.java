package dev.allot.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs whole clusters under faults. {@code -Dseeds} and {@code -DfirstSeed} choose which. */
class FaultsTest {
  private static final long USUAL_SEEDS = 300;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS) // Any number of seeds may be asked for.
  void noFaultBreaksAPromise() {
    long first = Long.getLong("firstSeed", 0);
    long seeds = Long.getLong("seeds", USUAL_SEEDS);
    Map<String, Integer> seen = new TreeMap<>();
    for (long seed = first; seed < first + seeds; seed++) {
      Trial.run(seed, Bug.NONE).forEach((kind, times) -> seen.merge(kind, times, Integer::sum));
    }

    System.out.println(seeds + " seeds committed " + seen);
    if (seeds >= USUAL_SEEDS) {
      assertThat(seen)
          .containsKeys(
              "NodeLost",
              "NodeReturned",
              "NodeRemoved",
              "Planned",
              "HealthChanged",
              "DRAIN",
              "OPERATOR",
              "GUARANTEE");
    }
  }

  @Test
  void aSeedAlwaysPlaysOutAlike() {
    LongStream.range(0, 10)
        .forEach(
            seed -> assertThat(Trial.run(seed, Bug.NONE)).isEqualTo(Trial.run(seed, Bug.NONE)));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void aPlantedBugIsFound(Bug bug) {
    assertThat(
            LongStream.range(0, USUAL_SEEDS)
                .mapToObj(seed -> catchThrowable(() -> Trial.run(seed, bug)))
                .filter(Objects::nonNull)
                .anyMatch(failure -> failure.getMessage().contains(bug.complaint)))
        .isTrue();
  }
}
