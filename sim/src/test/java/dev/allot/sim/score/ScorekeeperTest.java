package dev.allot.sim.score;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScorekeeperTest {
  @Test
  void waitsIncludeThoseAfterAPreemptionAndThoseNotOver() {
    String scenario =
        """
        queues: {lender: {guarantee: {cpu: 2}, limit: {cpu: 2}}, borrower: {}}
        nodes: [{name: n, resources: {cpu: 2}}]
        jobs:
          - {name: gang, queue: borrower, count: 2, gang: true, resources: {cpu: 1}, runtime: 100s}
          - {name: owner, at: 40s, queue: lender, resources: {cpu: 2}, runtime: 20s}
          - {name: huge, queue: lender, resources: {cpu: 3}}
          - {name: endless, at: 170s, queue: borrower, count: 3, resources: {cpu: 2}}
        until: 200s
        """;
    Scorekeeper scorekeeper = new Scorekeeper();

    Scorecard card =
        scorekeeper.scorecard(
            Simulation.run(ScenarioFile.read(scenario.getBytes(UTF_8)), scorekeeper));

    Score borrower = card.queues().get("borrower");
    assertThat(borrower.preemptions()).isEqualTo(2);
    assertThat(borrower.lostWork().get("cpu")).isEqualTo(80);
    assertThat(borrower.stillWaiting()).isEqualTo(2);
    assertThat(borrower.meanWait()).isEqualTo(Duration.ofSeconds((20 + 0 + 30 + 30) / 4));
    assertThat(borrower.meanBoundedSlowdown()).isEqualTo(1.6);
    assertThat(card.queues().get("lender").rejected()).isEqualTo(1);
    assertThat(card.total().utilization()).isEqualTo(Map.of("cpu", 0.95));
  }
}
