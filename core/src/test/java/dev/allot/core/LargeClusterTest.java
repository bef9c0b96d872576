package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Event;
import dev.allot.core.figures.Figures;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.view.AttemptView;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Above a few dozen nodes the scheduler uses its indexes and samples; the outcomes must still be
 * right.
 */
class LargeClusterTest {
  private static final int NODES = 300;

  private final TestCluster cluster = new TestCluster();

  @BeforeEach
  void joinNodes() {
    IntStream.range(0, NODES)
        .forEach(
            i ->
                cluster.scheduler.joinNode(
                    0, new NodeSpec("n" + i, TestCluster.cpus(15), Map.of("rack", "r" + i % 10))));
    cluster.queues(Map.of("owner", quota(1500, -1), "borrower", QueueSpec.PLAIN));
  }

  @Test
  void theIndexFindsTheOneNodeThatFitsAmongManyThatNearlyDo() {
    cluster.submit(job("borrower", 8).constraints(Constraints.exactly(Map.of("node", "n123"))));
    cluster.submit(job("borrower", 8.5).count(NODES - 1));

    assertThat(cluster.scheduler.attemptsOf(cluster.submit(job("borrower", 7).count(2))))
        .extracting(AttemptView::node)
        .containsExactly("n123");
  }

  @Test
  void aGangStaysOnOneRack() {
    long gang = cluster.submit(job("owner", 15).count(30).gang(true).same("rack"));

    assertThat(
            cluster.scheduler.attemptsOf(gang).stream()
                .map(attempt -> attempt.node().charAt(attempt.node().length() - 1))
                .distinct())
        .hasSize(1);
    assertThat(cluster.tasks(gang).running()).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLargeClaimTakesTheYoungestTasksAndNoMore(boolean gang) {
    cluster.submit(job("borrower", 1).count(15 * 200));
    long young = cluster.at(1000).submit(job("borrower", 1).count(15 * 100));
    cluster.at(1010).submit(job("owner", 5).count(300).gang(gang));

    assertThat(cluster.events(Event.Preempting.class))
        .hasSize(1500)
        .allMatch(notice -> notice.attempt().job() == young);
  }

  @Test
  void aClaimAmongVeryManyTasksStillTakesTheLowestRank() {
    long low =
        cluster.submit(
            job("borrower", 0.05)
                .count(20)
                .priority(-1)
                .constraints(Constraints.exactly(Map.of("node", "n7"))));
    cluster.at(100).submit(job("borrower", 0.05).count(NODES * 300 - 20));
    cluster.at(200).submit(job("owner", 1));

    assertThat(cluster.events(Event.Preempting.class))
        .hasSize(20)
        .allMatch(notice -> notice.attempt().job() == low);
  }

  @Test
  void nothingIsDueWhileNothingChanges() {
    cluster.submit(job("borrower", 1).count(JobSpec.MAX_COUNT));

    assertThat(cluster.scheduler.nextWake()).isEqualTo(Millis.NEVER);
    assertThat(cluster.scheduler.figures(0).searches().get(Tier.STANDARD))
        .isEqualTo(new Figures.Searches(1, 1));
  }
}
