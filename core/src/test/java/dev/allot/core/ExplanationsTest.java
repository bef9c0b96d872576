package dev.allot.core;

import static dev.allot.core.TestCluster.cpus;
import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.explain.Blocker;
import dev.allot.core.explain.ClaimFinding;
import dev.allot.core.explain.Explanation;
import dev.allot.core.explain.Finding;
import dev.allot.core.job.Constraints;
import dev.allot.core.preemption.Ruling;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.QueueSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationsTest {
  private final TestCluster cluster = new TestCluster().node("n1", 4).node("n2", 4);

  @Test
  void namesTheLimitAndWhatWouldLiftIt() {
    cluster.queues(Map.of("p", quota(-1, 3), "p/a", QueueSpec.PLAIN));
    Explanation why = cluster.why(cluster.submit(job("p/a", 2).count(2)));

    assertThat(sentences(why.blockers()))
        .containsExactly("Queue 'p' is limited to 3 cpu and uses 2 cpu; the task needs 2 cpu.");
    assertThat(why.remedies())
        .contains("Raise the limit of 'p' to 4 cpu, or wait for its tasks to end.");
  }

  @Test
  void countsTheNodesByWhatFailsAndShowsTheLargestGap() {
    cluster.node("tiny", 1).node("away", 4).queues(Map.of("a", QueueSpec.PLAIN));
    cluster.scheduler.setReachable("away", false);
    cluster.submit(job("a", 3).constraints(Constraints.exactly(Map.of("node", "n1"))));
    cluster.submit(job("a", 2).constraints(Constraints.exactly(Map.of("node", "n2"))));

    assertThat(cluster.why(cluster.submit(job("a", 3))).blockers())
        .containsExactly(
            new Blocker.TooSmall(1, "cpu", cpus(3), cpus(1)),
            new Blocker.Unreachable(1),
            new Blocker.NoRoom(2, "cpu", cpus(3), cpus(2), "n2"));
  }

  @Test
  void saysWhenNoNodeCouldEverDo() {
    Explanation why =
        cluster.why(
            cluster.submit(
                job("default", 1).constraints(Constraints.exactly(Map.of("rack", "r9")))));

    assertThat(sentences(why.blockers())).containsExactly("2 nodes lack the label rack=r9.");
    assertThat(why.preemption()).containsExactly(new ClaimFinding.NoNodeWouldDo());
    assertThat(why.remedies())
        .containsExactly("Add a node with the label rack=r9, or do without that constraint.");
  }

  @Test
  void saysWhyABorrowerCannotPreempt() {
    cluster.queues(Map.of("a", quota(2, -1), "b", quota(6, -1)));
    cluster.submit(job("b", 2).count(3));

    assertThat(sentences(cluster.why(cluster.submit(job("a", 2).count(2))).preemption()))
        .containsExactly(
            "No task of lower rank runs in queue 'a'.",
            "With the task, queue 'a' would use 4 cpu, over its guarantee of 2 cpu.",
            "With the task, queue 'a' would use 4 cpu, over its fair share of 2 cpu.");
  }

  @Test
  void saysWhatShieldsTheTasksInTheWayAndWhenThatEnds() {
    PreemptionSpec minRuntime =
        new PreemptionSpec(null, null, null, null, null, null, 5 * Millis.MINUTE, null, null, null);
    cluster.queues(
        Map.of(
            "a",
            quota(4, -1),
            "b",
            new QueueSpec(Map.of(), Map.of(), 1, null, null, null, minRuntime)));
    cluster.submit(job("b", 4).count(2));
    Explanation why = cluster.why(cluster.at(60).submit(job("a", 4)));

    assertThat(why.preemption())
        .contains(
            new ClaimFinding.Shielded(2, Ruling.Shield.TOO_YOUNG),
            new ClaimFinding.WillPreempt(1, Duration.ofMinutes(4)));
    assertThat(why.expectedStart()).isEqualTo(330_000);
  }

  @Test
  void showsHeldRoomAndItsDeadline() {
    cluster.submit(job("default", 4).count(2));
    Explanation why = cluster.why(cluster.at(10).submit(job("default", 4).priority(1)));

    assertThat(why.blockers()).containsExactly(new Blocker.RoomHeld(1, 1, Duration.ofSeconds(30)));
    assertThat(why.expectedStart()).isEqualTo(40_000);
  }

  @Test
  void showsAReservationFromBothSides() {
    cluster.submit(job("default", 4).timeLimit(Millis.HOUR));
    long gang = cluster.submit(job("default", 4).count(2).gang(true));
    long small = cluster.submit(job("default", 1));

    assertThat(cluster.why(gang).blockers()).contains(new Blocker.GangTooWide(2, 1, null, true));
    assertThat(cluster.why(gang).expectedStart()).isEqualTo(Millis.HOUR);
    assertThat(cluster.why(small).blockers())
        .containsExactly(
            new Blocker.Reserved(gang, "default", Duration.ofHours(1)),
            new Blocker.JobsAhead(1, "default"));
    assertThat(cluster.why(small).remedies())
        .containsExactly(
            "Submit it with a time_limit under 1h, so that it ends before job 2 starts.");
  }

  @Test
  void showsABackOff() {
    long job = cluster.submit(job("default", 1).retries(1).retryBackoff(Millis.MINUTE));
    cluster.exit(job, 0, 1);

    assertThat(sentences(cluster.at(15).why(job).blockers()))
        .containsExactly("It has failed 1 time and is retried in 45s.");
  }

  private static List<String> sentences(List<Finding> findings) {
    return findings.stream().map(Finding::describe).toList();
  }
}
