package dev.allot.core;

import static dev.allot.core.TestCluster.cpus;
import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GpuPlacementTest {
  private final TestCluster cluster = new TestCluster();

  @Test
  void aTaskThatCanRunAnywhereLeavesTheModelInDemandFreeAlsoAfterARestart() {
    join("full", 32, "wanted");
    for (int i = 0; i < 32; i++) {
      cluster.submit(gpus(1000).constraints(Constraints.exactly(Map.of("model", "wanted"))));
    }
    join("tight", 1, "wanted");
    join("roomy", 4, "other");
    Scheduler restarted = Scheduler.restore(cluster.scheduler.snapshot());
    List.of("full", "tight", "roomy").forEach(node -> restarted.setReachable(node, true));

    assertThat(nodeOf(cluster.scheduler, gpus(1000))).isEqualTo("roomy");
    assertThat(nodeOf(restarted, gpus(1000))).isEqualTo("roomy");
  }

  @Test
  void aFractionLeavesARemainderThatIsOfUse() {
    join("full", 16, "any");
    for (int i = 0; i < 32; i++) {
      cluster.submit(gpus(500));
    }
    join("half", 1, "any");
    cluster.submit(gpus(500));
    join("most", 1, "any");
    cluster.submit(gpus(200).constraints(Constraints.exactly(Map.of("node", "most"))));

    assertThat(nodeOf(cluster.scheduler, gpus(300))).isEqualTo("most");
  }

  private void join(String name, int gpus, String model) {
    Resources size = cpus(64).plus(Resources.of(Resources.GPU, gpus * 1000L));
    cluster.scheduler.joinNode(0, new NodeSpec(name, size, Map.of("model", model)));
  }

  private static JobSpec.Builder gpus(long thousandths) {
    return job("default", 0).resources(Resources.of(Resources.GPU, thousandths));
  }

  private static String nodeOf(Scheduler scheduler, JobSpec.Builder spec) {
    long job = scheduler.submit(0, spec.build()).job();
    scheduler.schedule(0);
    return scheduler.attemptsOf(job).getFirst().node();
  }
}
