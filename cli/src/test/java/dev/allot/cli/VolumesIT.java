package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Volumes as users meet them, on 4 CPUs that are all guaranteed to 'owner'. */
class VolumesIT {
  @AutoClose private static Sandbox box;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.write("queues.yaml", "queues: {default: {}, owner: {guarantee: {cpu: 4}}}");
    box.up("--config", "queues.yaml");
  }

  @Test
  void theExampleResumesAfterAPreemptionAndItsDataOutlivesIt() throws IOException {
    String example = Sandbox.CHECKOUT.resolve("examples/volume.yaml").toString();
    String job = box.allot("submit", "--scratch", "-f", example).result();
    Running log = box.allot("logs", "-f", job).says("step 1\n");

    box.client().awaitEnd(box.submit("true", "queue: owner", "resources: {cpu: 4}"), _ -> {});
    log.says("resuming after step").says("step 2\n");
    assertThat(log.out().lines()).containsOnlyOnce("step 1");
    assertThat(box.client().why(job).preemptions()).hasSize(1);

    box.allot("volume", "destroy", "checkpoints").exits(1).says("job " + job);
    box.allot("run", "-q", "owner", "--volume", "checkpoints:c", "true")
        .exits(1)
        .says("other queues cannot mount it");
    box.allot("cancel", "--wait", job).exits(0);
    assertThat(box.allot("run", "--volume", "checkpoints:c", "cat", "c/step").result())
        .matches("[1-9][0-9]*");
    assertThat(box.allot("volume", "list").result())
        .containsPattern("checkpoints +default +64Mi +filesystem +default +here +ready");

    box.allot("volume", "destroy", "checkpoints").exits(0);
    assertThat(box.allot("operations", "--volume", "checkpoints", "--json").json())
        .filteredOn(operation -> operation.get("state").asText().equals("finished"))
        .map(operation -> operation.get("type").asText())
        .containsExactly(
            "unreserve", "destroy_volume", "destroy", "create", "create_volume", "reserve");
    box.allot("volume", "create", "checkpoints", "--size", "64Mi", "--queue", "owner").exits(0);
    box.allot("run", "-q", "owner", "-v", "checkpoints:c", "test", "!", "-e", "c/step").exits(0);
  }

  @Test
  void eachTaskFindsItsOwnVolumeAgain() throws IOException {
    String own = "part-{task}:mine,size=16Mi";
    String write = "echo $ALLOT_TASK_INDEX > mine/index";
    box.allot("run", "--scratch", "--count", "2", "--volume", own, "sh", "-c", write).exits(0);

    assertThat(box.allot("run", "--volume", "part-1:second", "cat", "second/index").result())
        .isEqualTo("1");
  }

  @Test
  void aFullPoolIsNamedByCreateAndByWhy() throws IOException {
    box.allot("volume", "create", "huge", "--size", "200Ti").exits(1).says("the pools are full");

    String job = box.submit("true", "volumes: [{name: huge, path: d, size: 200Ti}]");
    Sandbox.await().until(() -> box.client().volume("huge").note() != null);
    assertThat(box.allot("why", job).result()).contains("the pools are full: it needs 200Ti");
    box.client().cancel(job);
  }
}
