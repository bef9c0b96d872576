package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Limits, devices and revocable work, from the commands down to real processes. */
class LendingIT {
  private static final String HOLD =
      "dd if=/dev/zero bs=%dM count=1 | { head -c 1 > /dev/null; echo > %s; sleep 600; }";

  @AutoClose private static Sandbox box;
  private static Client client;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.up("--resources", "memory=400Mi,gpu=1", "--stall-threshold", "1", "--min-free-memory", "0");
    client = box.client();
  }

  @Test
  void unusedRoomIsLentAndItsOwnerGetsItBack() throws IOException {
    String owner =
        box.submit(
            "until [ -e go ]; do sleep 0.1; done; " + HOLD.formatted(250, "grown"),
            "resources: {cpu: 4, memory: 400Mi}");
    String guest =
        box.submit(
            HOLD.formatted(150, "lent"), "tier: revocable", "resources: {cpu: 1, memory: 200Mi}");
    box.awaitLine("lent");
    assertThat(box.allot("nodes").result())
        .containsPattern("cpu=1/\\S+,memory=200Mi/\\S+ +(cgroup_v[12]|watched)");

    box.write("go", "");
    Sandbox.await().until(() -> attempts(guest).getFirst().outcome() == Outcome.PREEMPTED);

    assertThat(box.allot("why", guest).result()).contains("qos", "of the node's 400Mi of memory");
    assertThat(box.allot("status", guest).result()).containsPattern("15\\d(\\.\\d+)?Mi of 200Mi");
    assertThat(attempts(guest)).as("there is no room to start it again").hasSize(1);
    Sandbox.await().until(() -> attempts(owner).getFirst().measured() != null);
    assertThat(attempts(owner).getFirst().outcome()).isNull();

    client.cancel(owner);
    Sandbox.await().until(() -> attempts(guest).size() == 2);
    client.cancel(guest);
    client.awaitEnd(guest, _ -> {});
  }

  @Test
  void runSaysThatATaskRanOutOfMemory() throws IOException {
    box.allot("run", "--memory", "32Mi", "--", "sh", "-c", HOLD.formatted(64, "over"))
        .exits(137)
        .says("out of memory: its limit was 32Mi");
  }

  @Test
  void onlyATaskThatAsksForAGpuSeesOne() throws IOException {
    assertThat(box.allot("run", "--gpu", "0.5", "printenv", "CUDA_VISIBLE_DEVICES").result())
        .matches("0|GPU-.*");
    assertThat(box.allot("run", "printenv", "CUDA_VISIBLE_DEVICES").result()).isEmpty();
  }

  @Test
  void wrongOptionsAreNamed() throws IOException {
    box.allot("up", "--isolation", "cgroups").exits(2).says("--isolation");
    box.allot("up", "--resources", "gpu=1.5").exits(2).says("whole number of GPUs");
  }

  private static List<AttemptStatus> attempts(String job) {
    return client.attempts(job, Query.NONE).attempts();
  }
}
