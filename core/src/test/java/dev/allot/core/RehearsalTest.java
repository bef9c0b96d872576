package dev.allot.core;

import static dev.allot.core.TestCluster.cpus;
import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static dev.allot.core.TestCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.explain.ClaimFinding;
import dev.allot.core.job.AttemptId;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.view.DryRun;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  private final TestCluster cluster =
      new TestCluster()
          .node("n1", 2)
          .node("n2", 2)
          .queues(Map.of("a", quota(2, -1), "b", QueueSpec.PLAIN, "c", QueueSpec.PLAIN));
  private final long old = cluster.submit(job("b", 2));
  private final long young = cluster.at(50).submit(job("b", 2));

  @Test
  void aSubmissionShowsWhatThenHappensAndChangesNothing() {
    Snapshot before = cluster.at(60).scheduler.snapshot();
    DryRun dryRun = rehearsal().submit(job("a", 2).build());

    assertThat(cluster.scheduler.snapshot()).isEqualTo(before);
    assertThat(dryRun.placements()).containsExactly(new DryRun.Placement("n2", 1, 0));
    assertThat(dryRun.victims())
        .containsExactly(
            new DryRun.Victim(
                new AttemptId(young, 0, 1),
                "b-job",
                "b",
                "n2",
                Reason.GUARANTEE,
                3,
                "a-job",
                ResourceSeconds.of(cpus(2), 10_000),
                0));
    cluster.submit(job("a", 2));
    assertThat(cluster.events(Event.Preempting.class))
        .extracting(Event.Preempting::attempt)
        .containsExactly(dryRun.victims().getFirst().attempt());
  }

  @Test
  void aSubmissionLooksPastTimeouts() {
    DryRun dryRun = rehearsal().submit(job("c", 2).build());

    assertThat(dryRun.victims())
        .extracting(DryRun.Victim::reason, DryRun.Victim::after)
        .containsExactly(tuple(Reason.FAIR_SHARE, 2 * Millis.MINUTE));
    assertThat(dryRun.explanation().preemption())
        .contains(new ClaimFinding.TimeoutPending("fair_share_timeout", Duration.ofMinutes(2)));
  }

  @Test
  void aQuotaEditShowsOnlyWhomItWouldPreempt() {
    cluster.at(60).submit(job("c", 2).count(2));
    QueueConfig edited =
        tree(Map.of("a", QueueSpec.PLAIN, "b", QueueSpec.PLAIN, "c", quota(4, -1)));

    assertThat(rehearsal().configure(cluster.scheduler.queueConfig(), false).victims()).isEmpty();
    assertThat(rehearsal().configure(edited, false).victims())
        .extracting(victim -> victim.attempt().job())
        .containsExactly(young, old);
    assertThat(cluster.settle().events(Event.Preempting.class)).isEmpty();
  }

  private Rehearsal rehearsal() {
    return cluster.scheduler.rehearsal(cluster.now());
  }
}
