package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Event;
import dev.allot.core.explain.Blocker;
import dev.allot.core.explain.Pause;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.quota.QueueSpec;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaintenanceTest {
  private final TestCluster cluster = new TestCluster().node("a", 4);
  private final Scheduler scheduler = cluster.scheduler;

  @Test
  void aLostNodeKeepsOnlyWhatMustNotRunTwiceAndCostsNoRetry() {
    long batch = cluster.submit(job("default", 1));
    long optedOut = cluster.submit(job("default", 1).onLostNode(OnLostNode.REPLACE));
    long service = cluster.submit(job("default", 1).kind(JobKind.SERVICE));
    cluster.node("b", 4);

    scheduler.markLost(0, "a");
    cluster.settle();
    assertThat(scheduler.attemptsOn("b"))
        .extracting(each -> each.id().job())
        .containsExactly(optedOut, service);
    assertThat(cluster.why(batch).blockers())
        .containsExactly(new Pause.SilentNode(1, "a", true, OnLostNode.WAIT));

    scheduler.removeNode(0, "a");
    cluster.settle();
    assertThat(scheduler.attemptsOn("b")).hasSize(3);
  }

  @Test
  void aDrainLeavesBatchTasksUntilItsDeadlineAndTakesAGangWhole() {
    cluster.node("b", 4);
    long gang = cluster.submit(job("default", 3).count(2).gang(true));
    scheduler.drain(0, "a", "new disk", Millis.MINUTE);
    assertThat(cluster.at(59).events(Event.Evicted.class)).isEmpty();

    assertThat(cluster.at(61).events(Event.Evicted.class))
        .hasSize(2)
        .allMatch(each -> each.at() == 60_000 && each.killAt() == 90_000 && each.plan() == 1);
    cluster.exit(gang, 0, 143);
    cluster.exit(gang, 1, 143);
    assertThat(cluster.why(gang).blockers()).contains(new Blocker.Cordoned(1, "a", "new disk"));

    scheduler.resume(cluster.now(), "a");
    assertThat(cluster.settle().tasks(gang).running()).isEqualTo(2);
  }

  @Test
  void dedicatedNodesServeOnlyTheirQueueWhichFillsThemFirst() {
    QueueSpec owner =
        new QueueSpec(
            Map.of(),
            Map.of(),
            1,
            null,
            null,
            null,
            PreemptionSpec.INHERIT,
            QueueAccess.INHERIT,
            Constraints.exactly(Map.of("node", "big")),
            null);
    cluster
        .queues(Map.of("team", owner, "team/x", QueueSpec.PLAIN, "other", QueueSpec.PLAIN))
        .node("big", 8);

    long own = cluster.submit(job("team/x", 1));
    long stranger = cluster.submit(job("other", 1).count(5));

    assertThat(scheduler.attemptsOn("big"))
        .extracting(each -> each.id().job())
        .containsExactly(own);
    assertThat(cluster.why(stranger).blockers()).contains(new Blocker.Dedicated(1));
  }
}
