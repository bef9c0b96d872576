package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.explain.Blocker;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.view.AttemptView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServicesTest {
  private final TestCluster cluster = new TestCluster().node("a", 4).node("b", 4);
  private final Scheduler scheduler = cluster.scheduler;

  @Test
  void aTaskThatEndsStartsAgainAfterABackOffWhichASteadyRunResets() {
    long web = cluster.submit(service(1));
    cluster.exit(web, 0, 0);
    cluster.at(1).exit(web, 0, 1);
    cluster.at(3).exit(web, 0, 1);
    cluster.at(1000).exit(web, 0, 1);
    cluster.at(2000);

    assertThat(cluster.events(Event.Started.class))
        .extracting(started -> started.at() / 1000)
        .containsExactly(0L, 1L, 3L, 7L, 1001L);
  }

  @Test
  void scalingStopsTheLastTasksAndNeverRepeatsAnAttempt() {
    long web = cluster.submit(service(3));
    scheduler.scale(0, web, 1);
    cluster.settle().exit(web, 2, 143);
    assertThat(cluster.tasks(web)).isEqualTo(new TaskCounts(0, 2, 0, 0, 0, 0));

    scheduler.scale(0, web, 3);
    cluster.settle().exit(web, 1, 143);

    assertThat(scheduler.attemptsOf(web))
        .extracting(AttemptView::id)
        .containsExactly(
            new AttemptId(web, 0, 1), new AttemptId(web, 1, 2), new AttemptId(web, 2, 2));
  }

  @Test
  void aServiceScaledToNothingLivesUntilItIsCancelled() {
    long web = cluster.submit(service(1));
    scheduler.scale(0, web, 0);
    cluster.settle().exit(web, 0, 143);
    assertThat(scheduler.job(web).orElseThrow().state()).isEqualTo(JobState.PENDING);

    cluster.cancel(web);

    assertThat(cluster.events(Event.JobEnded.class))
        .extracting(Event.JobEnded::state)
        .containsExactly(JobState.CANCELLED);
  }

  @Test
  void productionCannotScalePastItsGuaranteeAndBatchCannotScale() {
    cluster.queues(Map.of("default", TestCluster.quota(2, -1)));
    long web = cluster.submit(service(2).tier(Tier.PRODUCTION));
    long batch = cluster.submit(job("default", 1));

    assertThatThrownBy(() -> scheduler.scale(0, web, 3)).hasMessageContaining("would need 3");
    assertThatThrownBy(() -> scheduler.scale(0, batch, 3)).hasMessageContaining("only services");
  }

  @Test
  void aDrainMovesOneTaskAtATimeAsReplacementsTurnHealthy() {
    scheduler.cordon(0, "b", "not yet");
    long web = cluster.submit(service(3));
    markHealthy(web);
    scheduler.resume(0, "b");
    scheduler.drain(0, "a", "new kernel", Millis.HOUR);

    for (int task = 0; task < 3; task++) {
      assertThat(cluster.settle().events(Event.Evicted.class)).hasSize(task + 1);
      cluster.exit(web, task, 143);
      assertThat(cluster.events(Event.Evicted.class)).hasSize(task + 1);
      assertThat(scheduler.job(web).orElseThrow().healthy()).isEqualTo(2);
      markHealthy(web);
    }

    assertThat(scheduler.attemptsOf(web))
        .extracting(AttemptView::node)
        .containsExactly("b", "b", "b");
    assertThat(cluster.events(Event.Evicted.class))
        .allMatch(
            each ->
                each.reason() == Reason.DRAIN && each.cause().equals("a is drained: new kernel"));
  }

  @Test
  void aSpreadIsKeptByPreemptionThoughCheaperVictimsShareANode() {
    cluster.submit(job("default", 1).count(4));
    cluster.at(100).submit(job("default", 1).count(4));
    Constraints apart =
        new Constraints(Map.of("node", new Constraints.Rule(List.of(), List.of(), 1)));

    long web = cluster.at(200).submit(service(3).priority(1).constraints(apart));

    assertThat(cluster.events(Event.Preempting.class))
        .extracting(Event.Preempting::node)
        .containsExactlyInAnyOrder("a", "b");
    assertThat(cluster.why(web).blockers()).contains(new Blocker.SpreadFull(2, "node", 1));
  }

  @Test
  void aNodeThatMovesToAnotherRackMakesRoomInItsOldOne() {
    Constraints apart =
        new Constraints(Map.of("rack", new Constraints.Rule(List.of(), List.of(), 1)));
    List.of("a", "b").forEach(node -> putInRack(node, "old"));
    long web = cluster.submit(service(2).constraints(apart));

    putInRack(scheduler.attemptsOf(web).getFirst().node(), "new");

    assertThat(cluster.settle().tasks(web).running()).isEqualTo(2);
  }

  private void putInRack(String node, String rack) {
    scheduler.joinNode(0, new NodeSpec(node, TestCluster.cpus(4), Map.of("rack", rack)));
  }

  private static JobSpec.Builder service(int count) {
    return job("default", 1).kind(JobKind.SERVICE).count(count);
  }

  private void markHealthy(long job) {
    scheduler
        .attemptsOf(job)
        .forEach(attempt -> scheduler.setHealthy(cluster.now(), attempt.id(), true));
  }
}
