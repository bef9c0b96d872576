package dev.allot.agent;

import static dev.allot.agent.TestNode.MI;
import static dev.allot.agent.TestNode.eventually;
import static dev.allot.agent.TestNode.grant;
import static dev.allot.agent.TestNode.hold;
import static dev.allot.agent.TestNode.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.agent.supervisor.Thresholds;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Usage;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds on a node of 400Mi, with cgroups and without. */
abstract class LimitsContract extends SharedNodeTest {
  @Override
  void configure(TestNode unstarted) {
    unstarted.spec = new NodeSpec("a", TestNode.size(2000, 400), Map.of());
    // A busy test machine is not to freeze anything.
    unstarted.thresholds = new Thresholds(Thresholds.OFF, Thresholds.OFF, Thresholds.OFF, 0);
  }

  @Test
  void aTaskThatOutgrowsItsMemoryIsKilledWholeAndToldWhy() throws IOException {
    String script = "sleep 600 & echo $! > sibling; " + hold(64, "never") + "; sleep 600";
    ToServer.Exited exited = node.exited(node.run(grant(100, 32, true), script));

    assertThat(exited.exit().code()).isEqualTo(137);
    assertThat(exited.exit().detail())
        .matches("out of memory: its limit was 32Mi and its peak was [\\d.]+Mi");
    assertThat(exited.exit().eviction()).as("its own fault, although revocable").isNull();
    assertThat(exited.usage().peakMemory()).isGreaterThanOrEqualTo(32 * MI);
    assertThat(isAlive(node.pid("sibling"))).isFalse();
  }

  @Test
  void useIsReportedWhileItRunsAndItsPeakAtTheEnd() {
    AttemptId attempt =
        node.run(grant(1000, 100, false), hold(40, "held") + " & while :; do :; done");

    Usage running =
        node.server
            .take(
                ToServer.Measured.class,
                it ->
                    it.attempt().equals(attempt)
                        && it.usage().memory() >= 40 * MI
                        && it.usage().cpu() > 0)
            .usage();
    node.server.send(new ToAgent.Stop(attempt, 0));
    Usage ended = node.exited(attempt).usage();

    assertThat(running.memory()).isLessThan(50 * MI);
    assertThat(ended.peakMemory()).isBetween(40 * MI, 50 * MI);
    assertThat(ended.meanCpu()).isBetween(1L, 1200L);
  }

  @Test
  void theKernelPrefersRevocableTasksAndThenThoseThatNameNoMemory() {
    String script = "cat /proc/self/oom_score_adj";

    assertThat(node.log(node.run(grant(100, 32, true), script))).isEqualTo("1000\n");
    assertThat(node.log(node.run(grant(100, 0, false), script))).isEqualTo("500\n");
  }

  @Test
  void whenAnOwnerGrowsOnlyAsManyRevocableTasksGoAsMust() throws IOException {
    long before = snapshot().get("slave/executors_preempted").longValue();
    AttemptId owner = node.run(grant(2000, 400, false), TestNode.AWAIT_GO + hold(240, "grown"));
    AttemptId older = node.run(grant(100, 100, true), hold(80, "older"));
    node.line("older");
    AttemptId younger = node.run(grant(50, 100, true), hold(80, "younger"));
    node.line("younger");
    AttemptId tooSmallToHelp = node.run(grant(1, 16, true), "exec sleep 600");
    node.read(tooSmallToHelp, 0, false);
    assertThat(snapshot()).containsEntry("slave/mem_revocable_used", 216L);
    node.server.discard(ToServer.Lendable.class);

    node.touch("go");
    node.line("grown");
    Exit evicted = node.exit(younger);

    assertThat(evicted.eviction()).matches("tasks used [\\d.]+Mi of the node's 400Mi of memory");
    node.server.take(ToServer.Lendable.class, it -> it.total().get("memory") < 160 * MI);
    for (AttemptId spared : new AttemptId[] {owner, older, tooSmallToHelp}) {
      assertThat(node.stop(spared, 0)).matches(it -> it.afterSignal() && it.eviction() == null);
    }
    assertThat(snapshot())
        .containsEntry("slave/executors_preempted", before + 1)
        .containsEntry("slave/task_lost/source_slave/reason_container_preempted", before + 1);
  }

  @Test
  void aDoubleForkedChildThatIgnoresTermIsGoneAfterACancelAlsoAfterAnAgentRestart()
      throws IOException {
    AttemptId attempt =
        node.run(
            """
            (setsid env -i sh -c 'trap "" TERM; echo $$ > daemon; while :; do sleep 1; done' &)
            sleep 600
            """);
    long daemon = node.pid("daemon");

    node.stopAgent();
    node.start();
    node.stop(attempt, 100);

    assertThat(isAlive(daemon)).isFalse();
    eventually(() -> node.cgroups(hello).isEmpty());
  }

  private Map<String, Number> snapshot() {
    MesosSnapshot snapshot = new MesosSnapshot();
    node.agent().metrics().join().addTo(snapshot);
    return snapshot.values();
  }
}
