package dev.allot.agent;

import static dev.allot.agent.TestNode.LONG_GRACE;
import static dev.allot.agent.TestNode.MI;
import static dev.allot.agent.TestNode.eventually;
import static dev.allot.agent.TestNode.grant;
import static dev.allot.agent.TestNode.hold;
import static dev.allot.agent.TestNode.isAlive;
import static dev.allot.agent.supervisor.Thresholds.OFF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.cgroup.OwnCgroups;
import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.supervisor.Thresholds;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorrectionsTest {
  /** Two processes that want one processor, so that each waits half of the time. */
  private static final String CROWD =
      """
      one=$(sed -n 's/^Cpus_allowed_list:.\\([0-9]*\\).*/\\1/p' /proc/self/status)
      exec taskset -c $one sh -c 'while :; do :; done & while :; do :; done'
      """;

  private TestNode node;

  @BeforeEach
  void makeNode(@TempDir Path directory) throws IOException {
    node = new TestNode(directory);
    node.spec = new NodeSpec("a", TestNode.size(2000, 400), Map.of());
    node.thresholds = new Thresholds(OFF, OFF, OFF, 0);
  }

  @AfterEach
  void closeNode() throws IOException {
    node.close();
  }

  @Test
  void roomIsLentAsItGoesUnusedAndIsTakenBackWithNoAgentOrServer() throws IOException {
    node.start();
    assertThat(node.server.take(ToServer.Lendable.class).total())
        .isEqualTo(TestNode.size(1900, 360));
    AttemptId lent = node.run(grant(100, 200, true), "echo $$ > lent; " + hold(150, "full"));
    AttemptId owner = node.run(grant(2000, 400, false), TestNode.AWAIT_GO + hold(250, "grown"));
    node.line("full");
    node.read(owner, 0, false);

    node.stopAgent();
    node.touch("go");
    eventually(() -> !isAlive(node.pid("lent")));
    node.start();

    assertThat(node.exit(lent).eviction()).contains("400Mi");
    node.server.take(ToServer.Lendable.class, it -> it.total().get("memory") < 120 * MI);
    node.server.discard(ToServer.Lendable.class);
    assertThat(node.stop(owner, 0).afterSignal()).isTrue();
    node.server.take(ToServer.Lendable.class, it -> it.total().get("memory") > 200 * MI);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStallFreezesUntilItIsOverAndAFrozenTaskStillGetsItsNotice(boolean cgroups)
      throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/self/schedstat")), "needs the scheduler's statistics");
    node.usesCgroups = cgroups;
    node.thresholds = new Thresholds(OFF, OFF, 0.25, 0);
    node.start();
    AttemptId kept = node.run(grant(100, 32, true), "echo $$ > kept; exec sleep 600");
    AttemptId cancelled =
        node.run(grant(100, 32, true), "trap 'exit 3' TERM; echo $$ > cancelled; sleep 600 & wait");
    long keptPid = node.pid("kept");
    long cancelledPid = node.pid("cancelled");

    AttemptId owner = node.run(grant(1000, 32, false), CROWD);
    eventually(() -> isFrozen(keptPid) && isFrozen(cancelledPid));
    assertThat(node.stop(cancelled, LONG_GRACE).code()).isEqualTo(3);
    node.stop(owner, 0);

    eventually(() -> !isFrozen(keptPid));
    assertThat(node.stop(kept, LONG_GRACE).code()).isEqualTo(143);
  }

  @Test
  void loadAboveItsThresholdEvictsEveryRevocableTaskAndLowFreeMemoryEvictsToo() throws IOException {
    node.thresholds = new Thresholds(OFF, -1, OFF, 0);
    node.start();
    AttemptId owner = node.run(grant(100, 32, false), "exec sleep 600");
    AttemptId first = node.run(grant(100, 32, true), "exec sleep 600");
    AttemptId second = node.run(grant(100, 32, true), "trap '' TERM; exec sleep 600");

    assertThat(node.server.take(ToServer.Lendable.class).total()).isEqualTo(Resources.NONE);
    assertThat(node.exit(first).eviction()).startsWith("the 15-minute load average was ");
    assertThat(node.exit(second).eviction()).contains("load average");

    node.stopAgent();
    node.thresholds = new Thresholds(OFF, OFF, OFF, 1L << 48);
    node.start();
    AttemptId third = node.run(grant(100, 32, true), hold(8, "third"));

    assertThat(node.exit(third).eviction()).contains("available, below the threshold of 256Ti");
    assertThat(node.stop(owner, LONG_GRACE).code()).isEqualTo(143);
  }

  /** The agent runs in a small cgroup made below this test's own, which stands for the machine. */
  @Test
  void whenTheKernelMustKillItTakesARevocableTaskAndThatIsAnEviction() throws IOException {
    assumeTrue(node.start().isolation() == Isolation.CGROUP_V1, "needs cgroups of version 1");
    String own = OwnCgroups.of(ProcessHandle.current().pid()).get("memory");
    node.stopAgent();
    Path machine = Files.createTempDirectory(Path.of(own), "machine");
    try {
      node.startProcess("sh", "-c", "echo 0 > " + machine + "/tasks && exec \"$@\"", "sh");
      AttemptId lent = node.run(grant(100, 300, true), hold(200, "full"));
      node.line("full");
      long used = KernelFile.number(machine + "/memory.usage_in_bytes");
      KernelFile.write(machine + "/memory.limit_in_bytes", used + 100 * MI);
      KernelFile.offer(machine + "/memory.memsw.limit_in_bytes", used + 100 * MI);

      AttemptId owner = node.run(grant(100, 300, false), hold(200, "grown"));
      Exit evicted = node.exit(lent);
      node.line("grown");

      assertThat(evicted.eviction()).contains("the kernel killed it", "its limit was 300Mi");
      assertThat(node.stop(owner, LONG_GRACE).code()).isEqualTo(143);
    } finally {
      node.close();
      eventually(() -> machine.toFile().delete());
    }
  }

  private static boolean isFrozen(long pid) {
    Map<String, String> cgroups = OwnCgroups.of(pid);
    return KernelFile.read("/proc/" + pid + "/status").contains("(stopped)")
        || KernelFile.read(cgroups.get("freezer") + "/freezer.state").startsWith("FROZEN")
        || KernelFile.read(cgroups.get(OwnCgroups.UNIFIED) + "/cgroup.events").contains("frozen 1");
  }
}
