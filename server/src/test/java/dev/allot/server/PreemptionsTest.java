package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueueStatus;
import dev.allot.api.wire.Why;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.event.Standing;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Outcome;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreemptionsTest extends ServerFixture {
  private FakeAgent agent;
  private List<AttemptId> borrowed;

  /** The guest fills the node. */
  @BeforeEach
  void borrow() throws InterruptedException {
    agent = join("a", 2);
    api.apply(TWO_TEAMS);
    api.submit("name: borrower, queue: guest, count: 2");
    borrowed = List.of(agent.expectRun(), agent.expectRun());
  }

  @Test
  void theLedgerTellsWhoWasTakenForWhomAndAtWhatCost() throws Exception {
    Instant started = api.job("1").startedAt();
    eventually().until(() -> Instant.now().isAfter(started.plusMillis(5)));
    claim();
    assertThat(api.preemptions(""))
        .singleElement()
        .satisfies(entry -> assertThat(entry.result()).isNull());
    assertThat(sums("")).isEmpty();
    crash();
    agent = join("a", 2, borrowed.get(0), borrowed.get(1));
    yieldRoom();
    agent.exit(agent.expectRun(), 0, false);
    api.cancel("1");

    Preemption entry = api.preemptions("").getFirst();
    assertThat(entry.claimant())
        .isEqualTo(new Preemption.Claimant("2", "claimant", "lab/owner", 0, List.of("a")));
    assertThat(entry.result()).isEqualTo(PlanResult.STARTED);
    assertThat(entry.standings()).extracting(Standing::queue).contains("guest", "lab/owner");
    assertThat(entry.victims())
        .hasSize(2)
        .allSatisfy(
            victim -> {
              assertThat(victim.reason()).isEqualTo(Reason.GUARANTEE);
              assertThat(victim.outcome()).isEqualTo(Outcome.PREEMPTED);
              assertThat(victim.lost().get("cpu"))
                  .isPositive()
                  .isEqualTo(Duration.between(started, victim.endedAt()).toMillis() / 1000.0);
            });
    assertThat(api.get("jobs/1/why").as(Why.class).preemptions()).containsExactly(entry);
    assertThat(api.get("jobs/2/why").as(Why.class).preemptions()).isEmpty();
    QueueStatus root = api.get("queues").as(QueueList.class).queues().getFirst();
    assertThat(sums(""))
        .containsExactly(
            new PreemptionSums.QueueSum(
                "guest", 2, root.lostSuffered(), 0, ResourceSeconds.NONE, 0),
            new PreemptionSums.QueueSum(
                "lab/owner", 0, ResourceSeconds.NONE, 2, root.lostCaused(), 0));
    assertThat(api.get("events").body())
        .contains("\"reason\":\"guarantee\",\"for_job\":\"2\",\"for_task\":0");
  }

  @Test
  void anEvictionIsInTheLedgerWithItsMeasurementAndNoClaimant() throws Exception {
    server.loop().execute(batch -> batch.scheduler().setLendable("a", Resources.of("cpu", 1000)));
    api.submit("queue: guest, tier: revocable");
    Exit evicted = new Exit(137, false, System.currentTimeMillis(), "", "tasks used 1Gi of 1Gi");
    agent.send(new ToServer.Exited(agent.expectRun(), evicted, null));
    eventually().until(() -> !api.preemptions("").isEmpty());
    crash();

    assertThat(api.preemptions("reason=qos&queue=guest&job=2"))
        .singleElement()
        .extracting(
            Preemption::claimant, Preemption::cause, entry -> entry.victims().getFirst().outcome())
        .containsExactly(null, "tasks used 1Gi of 1Gi", Outcome.PREEMPTED);
    assertThat(sums(""))
        .extracting(PreemptionSums.QueueSum::suffered, PreemptionSums.QueueSum::caused)
        .containsExactly(tuple(1L, 0L));
  }

  @Test
  void aCancelledClaimIsFruitlessAndTheNextTakesNobody() throws Exception {
    api.cancel(claim());
    claim();
    yieldRoom();

    assertThat(api.events("")).filteredOn(line -> line.type().equals("planned")).hasSize(2);
    assertThat(api.preemptions(""))
        .extracting(Preemption::result)
        .containsExactly(PlanResult.CLAIMANT_CANCELLED);
    assertThat(sums("queue=lab").getLast().fruitless()).isEqualTo(2);
  }

  @Test
  void theLedgerIsFilteredAndPaged() {
    api.submit("queue: lab/owner");
    api.submit("queue: guest, priority: 1");
    Instant latest = api.preemptions("").getFirst().at();

    Map.of(
            "",
            "3 2",
            "queue=lab",
            "2",
            "queue=guest",
            "3 2",
            "queue=la",
            "",
            "job=1",
            "3 2",
            "job=3",
            "3",
            "reason=tier,priority",
            "3",
            "since=" + (latest.getEpochSecond() + 1),
            "",
            "until=1",
            "",
            "cursor=" + api.get("preemptions?limit=1").as(PreemptionPage.class).next(),
            "2")
        .forEach(
            (query, claimants) ->
                assertThat(
                        api.preemptions(query).stream()
                            .map(entry -> entry.claimant().job())
                            .collect(Collectors.joining(" ")))
                    .as(query)
                    .isEqualTo(claimants));
  }

  @Test
  void dryRunsNameTheirVictimsAndChangeNothing() throws Exception {
    api.apply("queues: {guest: {}, lab/owner: {}, third: {guarantee: {cpu: 1}}}");
    api.submit("queue: lab/owner");
    List<EventLine> before = api.events("");

    Forecast job =
        api.send("POST", "jobs?dry_run=true", "{command: [a], queue: third}").as(Forecast.class);
    Forecast queues = api.send("PUT", "queues?dry_run=true", TWO_TEAMS).as(Forecast.class);
    api.send("POST", "jobs?dry_run=true", "{command: [a], queue: nowhere}").problem(400);

    assertThat(job.placements()).extracting(Forecast.Placement::node).containsExactly("a");
    assertThat(job.victims())
        .extracting(Forecast.Victim::name, Forecast.Victim::reason)
        .contains(tuple("borrower", Reason.GUARANTEE));
    assertThat(queues.victims()).extracting(Forecast.Victim::forJob).containsExactly("2");
    assertThat(api.events("")).isEqualTo(before);
    agent.expectNothing();
  }

  @Test
  void aWaitingJobIsToldWhatBlocksIt() {
    Why why = api.get("jobs/" + api.submit("queue: guest") + "/why").as(Why.class);

    assertThat(why.summary()).isEqualTo("Job 2 is waiting to start.");
    assertThat(why.waiting().blockers())
        .isNotEmpty()
        .allSatisfy(
            fact -> {
              assertThat(fact.kind()).matches("[a-z_]+");
              assertThat(fact.message()).isNotBlank();
              assertThat(fact.details()).isNotEmpty();
            });
  }

  private String claim() {
    return api.submit("name: claimant, queue: lab/owner, resources: {cpu: 2}");
  }

  private void yieldRoom() throws InterruptedException {
    for (int i = 0; i < borrowed.size(); i++) {
      assertThat(agent.expect(ToAgent.Stop.class).graceMillis()).isBetween(1L, 60_000L);
    }
    borrowed.forEach(attempt -> agent.exit(attempt, 143, true));
  }

  private List<PreemptionSums.QueueSum> sums(String query) {
    return api.get("preemptions/sums?" + query).as(PreemptionSums.class).queues();
  }
}
