package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.event.Event;
import dev.allot.core.explain.Blocker;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.AttemptView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GpusTest {
  private final TestCluster cluster = new TestCluster();

  @BeforeEach
  void joinTwoGpus() {
    cluster.scheduler.joinNode(0, new NodeSpec("n", Resources.of(Resources.GPU, 2000), Map.of()));
  }

  @Test
  void oneUsersFractionsShareADeviceAndLeaveTheOtherWhole() {
    assertThat(devicesOf(cluster.submit(gpus(300).count(3))))
        .containsExactly(List.of(0), List.of(0), List.of(0));
    assertThat(devicesOf(cluster.submit(gpus(1000)))).containsExactly(List.of(1));
  }

  @Test
  void usersNeverShareADevice() {
    cluster.submit(gpus(100).user("first"));
    cluster.submit(gpus(100).user("second"));

    assertThat(cluster.why(cluster.submit(gpus(100).user("third"))).blockers())
        .containsExactly(new Blocker.NoDevice(1, Resources.of(Resources.GPU, 100)));
  }

  @Test
  void aClaimClearsOneDeviceAndGetsItOnlyWhenItsLastUserHasExited() {
    cluster.submit(gpus(600));
    long young = cluster.at(50).submit(gpus(500).count(2));
    long high = cluster.at(60).submit(gpus(1000).priority(1));
    cluster.exit(young, 0, 143);
    assertThat(devicesOf(high)).isEmpty();
    cluster.exit(young, 1, 143);

    assertThat(devicesOf(high)).containsExactly(List.of(1));
    assertThat(cluster.events(Event.Preempting.class)).hasSize(2);
  }

  @Test
  void moreThanOneGpuMustBeWhole() {
    assertThatThrownBy(() -> cluster.submit(gpus(1500)))
        .hasMessage("a task has whole GPUs or a fraction of one, not 1.5");
  }

  private static JobSpec.Builder gpus(long thousandths) {
    return job("default", 0).resources(Resources.of(Resources.GPU, thousandths));
  }

  private List<List<Integer>> devicesOf(long job) {
    return cluster.scheduler.attemptsOf(job).stream().map(AttemptView::gpus).toList();
  }
}
