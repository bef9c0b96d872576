package dev.allot.core;

import static dev.allot.core.TestCluster.cpus;
import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.explain.Blocker;
import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Tier;
import dev.allot.core.lending.Estimator;
import dev.allot.core.lending.Evictions;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LendingTest {
  private final TestCluster cluster =
      new TestCluster()
          .node("n", 8)
          .queues(
              Map.of(
                  "a",
                  quota(-1, 1),
                  "b",
                  new QueueSpec(Map.of(), Map.of(), 2, null, null, null, PreemptionSpec.INHERIT)));

  @Test
  void revocableTasksShareOnlyWhatIsLentByWeightAndOutsideQuota() {
    long a = cluster.submit(job("a", 1).count(9).tier(Tier.REVOCABLE));
    long b = cluster.submit(job("b", 1).count(9).tier(Tier.REVOCABLE));
    assertThat(cluster.why(a).blockers())
        .containsExactly(new Blocker.NothingToLend(1, "cpu", cpus(1), Resources.NONE, "n"));
    lend(6);

    assertThat(List.of(cluster.tasks(a).running(), cluster.tasks(b).running()))
        .containsExactly(2, 4);
    assertThat(cluster.tasks(cluster.submit(job("b", 8))).running()).isEqualTo(1);
    assertThat(cluster.events(Event.Preempting.class)).isEmpty();
  }

  @Test
  void anEvictionIsOnePreemptionWithItsMeasurementAndCostsNoRetry() {
    long job = cluster.submit(job("a", 1).tier(Tier.REVOCABLE));
    lend(1);
    cluster.at(30);
    lend(0);
    Exit evicted = new Exit(137, false, 30_000, "", "tasks used 98% of the memory");
    cluster.scheduler.attemptEnded(30_000, new AttemptId(job, 0, 1), evicted);
    cluster.scheduler.attemptEnded(30_000, new AttemptId(job, 0, 1), evicted);

    assertThat(cluster.settle().events(Event.Evicted.class))
        .containsExactly(
            new Event.Evicted(
                30_000,
                new AttemptId(job, 0, 1),
                "n",
                30_000,
                1,
                Reason.QOS,
                "tasks used 98% of the memory"));
    assertThat(cluster.scheduler.figures(30_000).root().total().preemptions())
        .contains(new QueueFigures.Preemptions(Reason.QOS, Tier.REVOCABLE, 1));
    assertThat(cluster.tasks(job).pending()).isEqualTo(1);
  }

  @Test
  void aNewEstimateRepeatsNoSearch() {
    cluster.submit(job("b", 1).count(4));
    cluster.submit(job("b", 4).priority(2));
    cluster.submit(job("b", 8).priority(1));
    Figures.Searches before = cluster.scheduler.figures(0).searches().get(Tier.STANDARD);
    lend(3);

    assertThat(before.failed()).isPositive();
    assertThat(cluster.scheduler.figures(0).searches().get(Tier.STANDARD)).isEqualTo(before);
  }

  @Test
  void onlyCpuAndMemoryAreLent() {
    assertThatThrownBy(
            () ->
                cluster.submit(
                    job("b", 1).resources(Resources.of("gpu", 1000)).tier(Tier.REVOCABLE)))
        .hasMessageContaining("cannot have gpu");
  }

  @Test
  void anUnprivilegedAgentGetsOnlyItsOwnersJobs() {
    cluster.scheduler.joinNode(0, new NodeSpec("n", cpus(8), Map.of(), "owner"));

    assertThat(cluster.tasks(cluster.submit(job("b", 1).user("owner"))).running()).isEqualTo(1);
    assertThat(cluster.why(cluster.submit(job("b", 1).user("other"))).blockers())
        .containsExactly(new Blocker.WrongUser(1, "other"));
  }

  @Test
  void theEstimateFallsAtOnceAndRisesWithinSeconds() {
    Estimator estimator = new Estimator(cpus(10));

    assertThat(estimator.update(0, cpus(1))).isEqualTo(cpus(8.5));
    assertThat(estimator.update(500, cpus(10))).isEqualTo(Resources.NONE);
    estimator.update(60_000, cpus(8));
    assertThat(estimator.update(61_500, Resources.NONE)).isEqualTo(cpus(5.5));
  }

  @Test
  void evictionsAreAsFewAsWillDoAndThenTheYoungest() {
    record Task(long bytes, double lost) {}
    List<Task> tasks =
        List.of(
            new Task(10, 1), new Task(10, 2), new Task(30, 9), new Task(40, 50), new Task(0, 0));

    assertThat(Evictions.choose(tasks, Task::bytes, Task::lost, 0)).isEmpty();
    assertThat(Evictions.choose(tasks, Task::bytes, Task::lost, 20))
        .containsExactly(new Task(30, 9));
    assertThat(Evictions.choose(tasks, Task::bytes, Task::lost, 45))
        .containsExactly(new Task(10, 1), new Task(40, 50));
    assertThat(Evictions.choose(tasks, Task::bytes, Task::lost, 500)).hasSize(4);
  }

  private void lend(int cpus) {
    cluster.scheduler.setLendable("n", cpus(cpus));
    cluster.settle();
  }
}
