package dev.allot.core.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Reason;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** Runs random clusters under a {@link Referee}; a failure prints its seed and events. */
class RulesPropertyTest {
  @Test
  void everyDecisionKeepsTheRulesAndPreemptionComesToRest() {
    Queue<Referee> referees = new ConcurrentLinkedQueue<>();
    RandomCluster.seeds(400)
        .forEach(
            seed -> {
              Referee referee = new Referee();
              RandomCluster.run(seed, referee);
              assertThat(referee.model.holds)
                  .as("plans neither started nor fruitless, seed %d", seed)
                  .isEmpty();
              referees.add(referee);
            });

    // The inputs must reach what they are meant to test.
    assertThat(referees.stream().flatMap(referee -> referee.reasonsSeen.keySet().stream()))
        .contains(Reason.PRIORITY, Reason.TIER, Reason.GUARANTEE, Reason.FAIR_SHARE, Reason.DRAIN);
    assertThat(referees.stream().mapToInt(referee -> referee.plansPriced).sum())
        .isGreaterThan(referees.size() / 2);
    assertThat(referees.stream().mapToInt(referee -> referee.waitsProved).sum())
        .isGreaterThan(referees.size());
  }
}
