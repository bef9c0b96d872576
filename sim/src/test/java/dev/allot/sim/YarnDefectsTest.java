package dev.allot.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.InputException;
import dev.allot.api.metrics.QueueBean;
import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One test for each of the eleven ways in which YARN's preemption metrics go wrong. */
class YarnDefectsTest {
  /** The guest fills the node. The owner comes at 10 s, gives notice at 20 s and kills at 50 s. */
  private static final String CLAIM =
      """
      preemption: {guarantee_timeout: 10s, fair_share_timeout: never, grace: 30s}
      queues: {lab/owner: {guarantee: {cpu: 2}}, pool/guest: {}}
      nodes: [{name: n, resources: {cpu: 2, memory: 2Gi}}]
      jobs:
        - {name: guest, queue: pool/guest, resources: {cpu: 2, memory: 1Gi}, exits_after: 1h}
        - {name: owner, at: 10s, queue: lab/owner, resources: {cpu: 2}}
      """;

  /** No node has the label, so the job waits on an idle cluster until it is cancelled. */
  private static final String STUCK =
      """
      preemption: {guarantee_timeout: 10s, fair_share_timeout: 20s}
      queues: {a: {guarantee: {cpu: 2}}}
      nodes: [{name: n, resources: {cpu: 8, memory: 8Gi}}]
      jobs:
        - {name: first, queue: a, resources: {cpu: 3, memory: 1Gi}, constraints: {rack: x}}
        - {name: second, at: 100s, queue: a, resources: {cpu: 1}, constraints: {rack: x}}
      changes: [{at: 62500ms, cancel: first}, {at: 117500ms, cancel: second}]
      """;

  @ParameterizedTest
  @ValueSource(strings = {"exits", "cancel: guest", "node_down: n"})
  void theNoticeGaugesFallHoweverTheVictimGoes(String how) {
    holds(
        (how.equals("exits")
            ? CLAIM.replace("1h", "5s")
            : CLAIM + "changes: [{at: 25s, " + how + "}]\n"),
        """
        - {at: 24s, jmx: {pool/guest: {UnderPreemptionContainers: 1, UnderPreemptionCpuVcores: 2, UnderPreemptionMemoryMB: 1024}}}
        - {at: 50s, jmx: {pool/guest: {UnderPreemptionContainers: 0, UnderPreemptionCpuVcores: 0, UnderPreemptionMemoryMB: 0}}}
        """);
  }

  /** A job cannot change queues, so the nearest thing is for the tree to change around it. */
  @Test
  void aNewTreeBetweenNoticeAndKillLeaksNothing() {
    holds(
        CLAIM + "changes: [{at: 25s, queues: {early/other: {}, pool/guest: {weight: 3}}}]\n",
        """
        - {at: 30s, jmx: {pool: {UnderPreemptionContainers: 1}, early: {UnderPreemptionContainers: 0}}}
        - {at: 50s, jmx: {pool: {UnderPreemptionContainers: 0, PreemptedContainersCummulative: 1}, early: {UnderPreemptionContainers: 0, PreemptedContainersCummulative: 0}}}
        """);
    assertThatThrownBy(() -> run(CLAIM + "changes: [{at: 25s, queues: {pool/guest/below: {}}}]"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("pool/guest");
  }

  @Test
  void aNoticeWhoseClaimantIsGoneNeitherSticksNorShieldsTheTask() {
    holds(
        CLAIM
            + """
              - {name: later, at: 100s, queue: lab/owner, resources: {cpu: 2}}
            changes: [{at: 25s, cancel: owner}]
            """,
        """
        - {at: 60s, running: {guest: 1}, jmx: {pool/guest: {UnderPreemptionContainers: 0}}}
        - {at: 115s, jmx: {pool/guest: {UnderPreemptionContainers: 1}}}
        - {at: 140s, preempted: {guest: 2}, jmx: {pool/guest: {UnderPreemptionContainers: 0}}}
        """);
  }

  @Test
  void aMuchLaterAskGivesFreshNotice() {
    holds(
        CLAIM
            + """
              - {name: later, at: 2h, queue: lab/owner, resources: {cpu: 2}}
            changes: [{at: 25s, cancel: owner}]
            """,
        """
        - {at: 1h, jmx: {root: {MinPreemptionAskCpuVcores: 0, UnderPreemptionContainers: 0}}}
        - {at: 2h39s, running: {guest: 1}, jmx: {root: {PreemptedContainersCummulative: 1}}}
        - {at: 2h40s, started: {later: 2h40s}, jmx: {root: {PreemptedContainersCummulative: 2}}}
        """);
  }

  @Test
  void asksAreKeptUpOnAnIdleCluster() {
    holds(
        STUCK,
        """
        - {at: 9s, jmx: {a: {MinPreemptionAskCpuVcores: 0, FairPreemptionAskCpuVcores: 0}}}
        - {at: 30s, jmx: {a: {AllocatedVCores: 0, MinPreemptionAskCpuVcores: 2, FairPreemptionAskCpuVcores: 3, FairPreemptionAskMemoryMB: 1024}}}
        - {at: 63s, jmx: {a: {MinPreemptionAskCpuVcores: 0, FairPreemptionAskCpuVcores: 0, FairPreemptionAskMemoryMB: 0}}}
        """);
  }

  @Test
  void aQueueOverItsGuaranteeOfCpuAsksForNone() {
    holds(
        """
        queues: {a: {guarantee: {cpu: 1, memory: 4Gi}}}
        nodes: [{name: n, resources: {cpu: 8, memory: 8Gi}}]
        jobs:
          - {name: runs, queue: a, resources: {cpu: 6, memory: 1Gi}}
          - {name: waits, queue: a, resources: {cpu: 6, memory: 2Gi}}
        """,
        """
        - {at: 1m, jmx: {a: {MinPreemptionAskCpuVcores: 0, MinPreemptionAskMemoryMB: 2048}}}
        """);
  }

  @Test
  void bothPresentWaitsArePublished() {
    holds(
        STUCK,
        """
        - {at: 45s, jmx: {a: {MinSharedStarvedTimeCurrentMs: 35000, FairSharedStarvedTimeCurrentMs: 25000}}}
        - {at: 63s, jmx: {a: {MinSharedStarvedTimeCurrentMs: 0, FairSharedStarvedTimeCurrentMs: 0}}}
        """);
  }

  @Test
  void starvedTimeHasATotalThatIsExactAndNeverJumps() {
    holds(
        STUCK,
        """
        - {at: 45s, jmx: {a: {MinSharedStarvedTimeTotalMs: 35000}}}
        - {at: 63s, jmx: {a: {MinSharedStarvedTimeTotalMs: 52500, FairSharedStarvedTimeTotalMs: 42500}}}
        - {at: 111s, jmx: {a: {MinSharedStarvedTimeTotalMs: 53500, FairSharedStarvedTimeTotalMs: 42500}}}
        """);
  }

  @Test
  void eachStatisticCountsItsOwnSpellsAndNotChecks() {
    holds(
        STUCK,
        """
        - {at: 30s, jmx: {a: {MinSharedStarvedTimeNumOps: 1, FairSharedStarvedTimeNumOps: 1}}}
        - {at: 60s, jmx: {a: {MinSharedStarvedTimeNumOps: 1, FairSharedStarvedTimeNumOps: 1}}}
        - {at: 5m, jmx: {a: {MinSharedStarvedTimeNumOps: 2, MinSharedStarvedTimeAvgTime: 30000, FairSharedStarvedTimeNumOps: 1, FairSharedStarvedTimeAvgTime: 42500}}}
        """);
  }

  @Test
  void everythingRollsUp() {
    holds(
        CLAIM,
        """
        - {at: 30s, jmx: {lab: {MinPreemptionAskCpuVcores: 2}, pool: {UnderPreemptionCpuVcores: 2}, root: {MinPreemptionAskCpuVcores: 2, UnderPreemptionCpuVcores: 2}}}
        - {at: 1m, jmx: {lab: {MinSharedStarvedTimeTotalMs: 30000}, pool: {PreemptedMemoryMBCummulative: 1024}, root: {MinSharedStarvedTimeNumOps: 1, PreemptedMemoryMBCummulative: 1024}}}
        """);
  }

  @Test
  void aClockThatStepsBackNeitherEndsNeverNorUndoesTime() {
    Scenario scenario = read(STUCK.replace("fair_share_timeout: 20s", "fair_share_timeout: never"));
    Scheduler scheduler = new Scheduler();
    scheduler.joinNode(Millis.HOUR, scenario.nodes().getFirst());
    scheduler.configure(Millis.HOUR, scenario.queues(), false);
    scheduler.submit(Millis.HOUR, scenario.submissions().getFirst().spec());
    for (long now : new long[] {Millis.HOUR, Millis.HOUR + 10_000, Millis.HOUR + 15_000, 0}) {
      scheduler.schedule(now);
    }

    assertThat(QueueBean.attributesByPath(scheduler.figures(0)).get("a"))
        .containsAllEntriesOf(
            Map.of(
                "FairPreemptionAskCpuVcores", 0L,
                "FairSharedStarvedTimeNumOps", 0L,
                "MinSharedStarvedTimeCurrentMs", 5000L,
                "MinSharedStarvedTimeTotalMs", 5000L));
  }

  private static void holds(String scenario, String expectations) {
    Simulation simulation = run(scenario + "expect:\n" + expectations);

    assertThat(simulation.checks()).isPositive();
    assertThat(simulation.failures()).isEmpty();
  }

  private static Simulation run(String scenario) {
    return Simulation.run(read(scenario), Simulation.Observer.NONE);
  }

  private static Scenario read(String scenario) {
    return ScenarioFile.read(scenario.getBytes(UTF_8));
  }
}
