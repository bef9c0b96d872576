package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.event.Event;
import dev.allot.core.explain.Blocker;
import dev.allot.core.explain.Finding;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.Volume;
import dev.allot.core.storage.VolumeUse;
import dev.allot.core.view.AttemptView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VolumesTest {
  private static final long GIB = 1L << 30;
  private static final QueueSpec TEN_GIB =
      new QueueSpec(
          Map.of(),
          Map.of(Resources.DISK, new Quantity.Absolute(10 * GIB)),
          1,
          null,
          null,
          null,
          PreemptionSpec.INHERIT);

  private final TestCluster cluster =
      new TestCluster()
          .node("n1", 2)
          .node("n2", 2)
          .queues(Map.of("a", TEN_GIB, "b", QueueSpec.PLAIN));
  private final Scheduler scheduler = cluster.scheduler;

  @Test
  void aTaskPreemptsWhereItsVolumeIsThoughAnotherNodeIsFree() {
    make("data", "n2");
    long low = cluster.submit(job("a", 2).constraints(Constraints.exactly(Map.of("node", "n2"))));
    long high = cluster.submit(using("data", 0).priority(1));
    cluster.exit(low, 0, 143);

    assertThat(nodesOf(high)).containsExactly("n2");
  }

  @Test
  void eachTaskGoesToItsOwnVolumeAndOneThatWaitsBlocksNoOther() {
    long job = cluster.submit(using("own-{task}", GIB).count(3));
    scheduler.updateVolume(0, "own-0", null, Volume.State.CREATING, "The pools are full.");
    ready("own-1", "n2");
    ready("own-2", "n1");

    assertThat(nodesOf(job)).containsExactly("n2", "n1");
    assertThat(cluster.why(job).blockers())
        .extracting(Finding::describe)
        .containsExactly("Volume 'own-0' is not ready. The pools are full.");
  }

  @Test
  void aGangsVolumesAreSitedSoThatItCanStart() {
    long gang = cluster.submit(using("own-{task}", GIB).count(2).gang(true));
    ready("own-0", "n2");
    assertThat(scheduler.nodesFor("own-1")).containsExactly("n1");
    ready("own-1", "n1");

    assertThat(nodesOf(gang)).containsExactly("n2", "n1");
  }

  @Test
  void aVolumeOutlivesItsNodeAndWhyNamesTheNode() {
    make("data", "n1");
    long job = cluster.submit(using("data", 0));
    scheduler.removeNode(0, "n1");

    assertThat(cluster.settle().why(job).blockers())
        .containsExactly(new Blocker.VolumeNodeMissing("data", "n1"));
    assertThat(cluster.node("n1", 2).tasks(job).running()).isEqualTo(1);
  }

  @Test
  void nobodyIsPreemptedForDiskThatVolumesHold() {
    scheduler.joinNode(0, new NodeSpec("disks", Resources.of(Resources.DISK, 100 * GIB), Map.of()));
    scheduler.addVolume(0, "large", "a", 8 * GIB);
    cluster.submit(job("a", 0).resources(Resources.of(Resources.DISK, GIB)));
    long high =
        cluster.submit(job("a", 0).resources(Resources.of(Resources.DISK, 3 * GIB)).priority(1));

    assertThat(cluster.events(Event.Preempting.class)).isEmpty();
    assertThat(cluster.why(high).blockers())
        .extracting(Finding::describe)
        .containsExactly(
            "Queue 'a' is limited to 10Gi disk and uses 9Gi disk; the task needs 3Gi disk.");
    scheduler.removeVolume(0, "large");
    assertThat(cluster.settle().tasks(high).running()).isEqualTo(1);
  }

  @Test
  void whatCouldLoseDataOrCrossAQueueIsRefused() {
    make("data", "n1");
    make("more", "n2");
    long job = cluster.submit(using("data", 0));

    assertThatThrownBy(() -> cluster.submit(using("data", 0).queue("b")))
        .hasMessageContaining("belongs to queue 'a'");
    assertThatThrownBy(() -> cluster.submit(using("dta", 0)))
        .hasMessageContaining("did you mean 'data'?");
    assertThatThrownBy(() -> cluster.submit(using("data", 0).tier(Tier.REVOCABLE)))
        .hasMessageContaining("revocable");
    assertThatThrownBy(
            () ->
                cluster.submit(
                    job("a", 1)
                        .volumes(List.of(new VolumeUse("data", 0), new VolumeUse("more", 0)))))
        .hasMessageContaining("'data' is on n1 and 'more' on n2");
    assertThatThrownBy(() -> cluster.submit(using("own-{task}", GIB).count(9)))
        .hasMessage("queue 'a' is limited to 10Gi disk and has 2Gi, which leaves no room for 9Gi");
    assertThatThrownBy(() -> scheduler.updateVolume(0, "data", "n1", Volume.State.DESTROYING, ""))
        .hasMessageContaining("used by 1 unfinished job");
    cluster.exit(job, 0, 0);
    assertThatThrownBy(() -> cluster.queues(Map.of("b", QueueSpec.PLAIN)))
        .hasMessageContaining("has 2 volumes");
    assertThat(scheduler.volumes()).extracting(Volume::name).containsExactly("data", "more");
  }

  private static JobSpec.Builder using(String volume, long bytes) {
    return job("a", 2).volumes(List.of(new VolumeUse(volume, bytes)));
  }

  private void make(String name, String node) {
    scheduler.addVolume(0, name, "a", GIB);
    ready(name, node);
  }

  private void ready(String name, String node) {
    scheduler.updateVolume(0, name, node, Volume.State.READY, "");
    cluster.settle();
  }

  private List<String> nodesOf(long job) {
    return scheduler.attemptsOf(job).stream().map(AttemptView::node).toList();
  }
}
