package dev.allot.agent;

import static dev.allot.agent.TestNode.grant;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.agent.linux.KernelFile;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import org.junit.jupiter.api.Test;

class WatchedTest extends LimitsContract {
  @Override
  void configure(TestNode unstarted) {
    super.configure(unstarted);
    unstarted.usesCgroups = false;
  }

  @Test
  void theNodeSaysSoAndMakesNoCgroup() {
    assertThat(hello.isolation()).isEqualTo(Isolation.WATCHED);
    assertThat(node.log(node.run("cat /proc/self/cgroup")))
        .isEqualTo(KernelFile.read("/proc/self/cgroup"));
  }

  @Test
  void aRevocableTaskHasTheIdlePolicy() {
    AttemptId attempt = node.run(grant(100, 32, true), "cut -d' ' -f41 /proc/self/stat");

    assertThat(node.log(attempt)).isEqualTo("5\n");
  }

  @Test
  void pagesThatForkedWorkersShareCountOnce() {
    AttemptId attempt =
        node.run(
            grant(100, 64, false),
            """
            data=$(head -c 8000000 /dev/zero | tr '\\0' x)
            for worker in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 600; :) & done
            wait
            """);

    node.server.take(
        ToServer.Measured.class,
        it -> it.attempt().equals(attempt) && it.usage().memory() > 8_000_000);

    assertThat(node.stop(attempt, TestNode.LONG_GRACE).code()).isEqualTo(143);
  }
}
