package dev.allot.agent;

import static dev.allot.agent.TestNode.eventually;
import static dev.allot.agent.TestNode.grant;
import static dev.allot.agent.TestNode.isAlive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.cgroup.OwnCgroups;
import dev.allot.agent.linux.KernelFile;
import dev.allot.api.agent.Launch;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupTest extends LimitsContract {
  @BeforeEach
  void needCgroups() {
    assumeTrue(hello.isolation() != Isolation.WATCHED, "needs cgroups that it may write to");
  }

  @Test
  void aTaskIsInsideFromTheStartAndTheSupervisorNever() {
    AttemptId attempt = node.run(Launch.of(List.of("cat", "/proc/self/cgroup")));

    assertThat(node.log(attempt)).contains("-" + attempt.job() + ".0.1\n");
    assertThat(OwnCgroups.of(node.supervisors().getFirst().pid()))
        .isEqualTo(OwnCgroups.of(ProcessHandle.current().pid()));
  }

  @Test
  void limitsFollowTheRequestAndNoMemoryMeansTheNodes() throws IOException {
    AttemptId owner = node.run(grant(2000, 0, false), "echo $$ > owner; exec sleep 600");
    AttemptId lent = node.run(grant(500, 32, true), "echo $$ > lent; exec sleep 600");
    long ownerPid = node.pid("owner");
    long lentPid = node.pid("lent");
    node.read(lent, 0, false);

    assertThat(setting(ownerPid, "cpu.shares", "cpu.weight")).isIn(2048L, 200L);
    assertThat(setting(ownerPid, "memory.limit_in_bytes", "memory.max")).isEqualTo(400L << 20);
    assertThat(setting(ownerPid, "pids.max", "pids.max")).isEqualTo(8192);
    assertThat(setting(lentPid, "cpu.shares", "cpu.weight")).isLessThanOrEqualTo(3);
    node.stop(owner, 0);
    node.stop(lent, 0);
  }

  @Test
  void aDisguisedDaemonGoesWithItsOwnTaskNotAnOlderOne() throws IOException {
    AttemptId older = node.run("exec sleep 600");
    AttemptId attempt =
        node.run("(setsid env -i sh -c 'echo $$ > disguised; exec sleep 600' &); sleep 600");
    long daemon = node.pid("disguised");

    node.stop(attempt, TestNode.LONG_GRACE);

    assertThat(isAlive(daemon)).isFalse();
    assertThat(node.stop(older, TestNode.LONG_GRACE).code()).isEqualTo(143);
  }

  @Test
  void aKilledSupervisorLeavesNothingAndAnotherAgentIsNotTouched(@TempDir Path directory)
      throws IOException {
    try (TestNode other = new TestNode(directory)) {
      var otherHello = other.start();
      AttemptId same = node.run("echo $$ > neighbour; exec sleep 600");
      other.run(
          same,
          other.shell("(setsid env -i sh -c 'echo $$ > hidden; exec sleep 600' &); sleep 600"));
      long hidden = other.pid("hidden");
      long neighbour = node.pid("neighbour");
      assertThat(other.cgroups(otherHello)).isNotEmpty();

      other.supervisors().forEach(ProcessHandle::destroyForcibly);

      assertThat(other.exit(same).code()).isNull();
      assertThat(isAlive(hidden)).isFalse();
      assertThat(other.cgroups(otherHello)).isEmpty();
      assertThat(isAlive(neighbour)).isTrue();
      node.stop(same, 0);
    }
  }

  @Test
  void aFailedLaunchLeavesNoCgroup() {
    assertThat(node.exit(node.run(Launch.of(List.of("no-such-tool")))).code()).isEqualTo(127);
    eventually(() -> node.cgroups(hello).isEmpty());
  }

  private long setting(long pid, String inV1, String inV2) {
    Map<String, String> cgroups = OwnCgroups.of(pid);
    return KernelFile.number(
        hello.isolation() == Isolation.CGROUP_V1
            ? cgroups.get(inV1.substring(0, inV1.indexOf('.'))) + "/" + inV1
            : cgroups.get(OwnCgroups.UNIFIED) + "/" + inV2);
  }
}
