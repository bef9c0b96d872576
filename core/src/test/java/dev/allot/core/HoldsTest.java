package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Standing;
import dev.allot.core.job.Outcome;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.AttemptView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each way in which held room is not used is recorded with its cause. */
class HoldsTest {
  private final TestCluster cluster =
      new TestCluster().node("n", 2).queues(Map.of("a", quota(2, -1), "b", QueueSpec.PLAIN));
  private final long victim = cluster.submit(job("b", 2));
  private final long claimant = cluster.at(10).submit(job("a", 2));

  @Test
  void usedWhenTheVictimExits() {
    cluster.at(20).exit(victim, 0, 143);

    assertThat(results()).containsExactly(PlanResult.STARTED);
    assertThat(cluster.tasks(claimant).running()).isEqualTo(1);
    assertThat(cluster.events(Event.Planned.class).getFirst().standings())
        .containsExactly(
            new Standing("a", Resources.NONE, TestCluster.cpus(2), TestCluster.cpus(2)),
            new Standing("b", TestCluster.cpus(2), Resources.NONE, Resources.NONE));
  }

  @Test
  void droppedWhenTheClaimantIsCancelled() {
    cluster.cancel(claimant);

    assertThat(results()).containsExactly(PlanResult.CLAIMANT_CANCELLED);
  }

  @Test
  void droppedWhenTheClaimantStartsElsewhere() {
    cluster.node("other", 2);

    assertThat(results()).containsExactly(PlanResult.STARTED_ELSEWHERE);
    assertThat(cluster.scheduler.attemptsOf(claimant))
        .extracting(AttemptView::node)
        .containsExactly("other");
  }

  @Test
  void droppedWhenTheNodeIsLost() {
    cluster.scheduler.removeNode(cluster.now(), "n");
    cluster.settle();

    assertThat(results()).containsExactly(PlanResult.NODE_LOST);
    assertThat(cluster.events(Event.Ended.class))
        .extracting(Event.Ended::outcome)
        .containsExactly(Outcome.LOST);
  }

  @Test
  void droppedTwoMinutesAfterAKillThatDidNotWork() {
    cluster.at(159);
    assertThat(results()).isEmpty();
    cluster.at(160);

    assertThat(results()).containsExactly(PlanResult.VICTIM_STUCK);
    assertThat(cluster.events(Event.Planned.class)).hasSize(1);
  }

  @Test
  void droppedWhenALimitIsLowered() {
    cluster.queues(Map.of("a", quota(1, 1), "b", QueueSpec.PLAIN));

    assertThat(results()).containsExactly(PlanResult.NO_LONGER_FITS);
  }

  @Test
  void droppedWhenTheNodeComesBackWithoutTheResource() {
    cluster.scheduler.joinNode(cluster.now(), new NodeSpec("n", Resources.NONE, Map.of()));
    cluster.settle();

    assertThat(results()).containsExactly(PlanResult.NO_LONGER_FITS);
  }

  private List<PlanResult> results() {
    return cluster.events(Event.PlanSettled.class).stream().map(Event.PlanSettled::result).toList();
  }
}
