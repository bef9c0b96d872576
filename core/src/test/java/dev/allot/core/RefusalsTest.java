package dev.allot.core;

import static dev.allot.core.TestCluster.cpus;
import static dev.allot.core.TestCluster.job;
import static dev.allot.core.TestCluster.quota;
import static dev.allot.core.TestCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.job.Admission;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  private static final Map<String, QueueSpec> QUEUES =
      Map.of("research", quota(-1, 6), "research/vision", quota(2, -1));

  private final TestCluster cluster = new TestCluster().node("n", 8).queues(QUEUES);

  @Test
  void aJobNeedsALeaf() {
    assertRefused(
        job("vision", 1), "queue", "there is no queue 'vision'; did you mean 'research/vision'?");
    assertRefused(
        job("research", 1),
        "queue",
        "queue 'research' has children, and jobs go in leaves; choose from research/vision");
  }

  @Test
  void aTaskOrGangMustFitEveryLimit() {
    assertRefused(
        job("research/vision", 7),
        "resources.cpu",
        "a task needs 7 cpu, but queue 'research' is limited to 6");
    assertRefused(
        job("research/vision", 4).count(2).gang(true),
        "resources.cpu",
        "the gang needs 8 cpu, but queue 'research' is limited to 6");
  }

  @Test
  void productionOfEveryPriorityCountsAgainstTheGuarantee() {
    cluster.submit(job("research/vision", 2).tier(Tier.PRODUCTION));

    assertRefused(
        job("research/vision", 1).tier(Tier.PRODUCTION).priority(9),
        "tier",
        "production must stay within a guarantee, but queue 'research/vision' is guaranteed 2 cpu,"
            + " and its production jobs would need 3");
  }

  @Test
  void graceAndTotalDemandAreBounded() {
    assertRefused(
        job("research/vision", 1).grace(Millis.HOUR),
        "grace",
        "queue 'research/vision' allows a grace of at most 5m");
    assertRefused(
        job("research/vision", 1)
            .resources(Resources.of("memory", Units.MAX_AMOUNT))
            .count(JobSpec.MAX_COUNT),
        "resources.memory",
        "with this job, unfinished tasks would ask for more than 4Ei memory in all");
  }

  @Test
  void aJobThatFitsNoNodeIsAdmittedWithAWarning() {
    Admission admission =
        cluster.scheduler.submit(
            0, job("research/vision", 1).resources(Resources.of("gpu", 1000)).build());

    assertThat(admission.warnings())
        .containsExactly(
            "The job fits no present node and will wait. 1 node has less than 1 gpu in all; the"
                + " most is 0 gpu.");
  }

  @Test
  void aJobThatNamesNoResourcesGetsItsQueuesDefaults() {
    cluster.queues(
        Map.of(
            "p",
            new QueueSpec(Map.of(), Map.of(), 1, null, null, cpus(0.5), PreemptionSpec.INHERIT),
            "p/leaf",
            QueueSpec.PLAIN,
            "plain",
            QueueSpec.PLAIN));
    cluster.submit(job("p/leaf", 1).resources(null));
    cluster.submit(job("plain", 1).resources(null));

    assertThat(cluster.scheduler.jobs())
        .extracting(view -> view.spec().resources())
        .containsExactly(cpus(0.5), cpus(1));
  }

  @Test
  void aTreeMustBeConsistentEvenWhenForced() {
    assertRefused(
        Map.of("a", quota(3, 2)), true, "'a' is guaranteed 3 cpu, more than its limit of 2");
    assertRefused(
        Map.of("a", quota(-1, 2), "a/x", quota(3, -1)),
        true,
        "'a' is guaranteed 3 cpu through its children, more than its limit of 2");
    assertRefused(
        Map.of("a", quota(3, -1), "a/x", quota(2, -1), "a/y", quota(2, -1)),
        true,
        "the children of 'a' are guaranteed 4 cpu, more than its own 3");
  }

  @Test
  void aBusyLeafStaysALeaf() {
    cluster.submit(job("research/vision", 1));

    assertRefused(
        Map.of("other", QueueSpec.PLAIN),
        true,
        "queue 'research/vision' has 1 unfinished job, so it cannot be removed");
    assertRefused(Map.of("research/vision/x", QueueSpec.PLAIN), true, "so it cannot get children");
  }

  @Test
  void aRiskyTreeNeedsForceAndKillsNothing() {
    long job = cluster.submit(job("research/vision", 1).count(4));
    Map<String, QueueSpec> lowered = Map.of("research/vision", quota(-1, 2));

    assertRefused(
        Map.of("research/vision", quota(9, -1)),
        false,
        "the guarantees add up to 9 cpu, but the cluster has 8");
    assertRefused(lowered, false, "'research/vision' uses 4 cpu, more than its new limit of 2");
    assertThat(cluster.scheduler.configure(0, tree(lowered), true)).hasSize(1);
    assertThat(cluster.settle().scheduler.attemptsOf(job))
        .hasSize(4)
        .allMatch(attempt -> attempt.stop() == null);
  }

  private void assertRefused(JobSpec.Builder job, String field, String message) {
    assertThatThrownBy(() -> cluster.scheduler.submit(0, job.build()))
        .hasMessage(message)
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(String.join(".", refusal.field())).isEqualTo(field));
    assertThat(cluster.scheduler.drainEvents()).isEmpty();
  }

  private void assertRefused(Map<String, QueueSpec> queues, boolean force, String message) {
    assertThatThrownBy(() -> cluster.scheduler.configure(0, tree(queues), force))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
    assertThat(cluster.scheduler.queueConfig()).isEqualTo(tree(QUEUES));
  }
}
