package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.Preemption;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Taking room back from real processes, on 4 CPUs of which 'owner' is guaranteed 2. */
class PreemptionIT {
  private static final String QUEUES =
      """
      preemption: {grace: 1s, fair_share_timeout: never}
      queues: {default: {}, other: {}, owner: {guarantee: {cpu: 2}}}
      """;

  @AutoClose private static Sandbox box;
  private static Client client;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.write("queues.yaml", QUEUES);
    box.up("--config", "queues.yaml");
    client = box.client();
  }

  @AfterEach
  void emptyTheMachine() {
    box.cancelEverything();
  }

  @Test
  void aVictimThatIgnoresTermIsKilledAfterItsGraceWithItsChildren() throws IOException {
    String victim =
        box.submit(
            "trap '' TERM; sleep 600 & echo $$ $! > stubborn; wait",
            "resources: {cpu: 4}",
            "requeue: false");
    String pids = box.awaitLine("stubborn");

    String survivors = "for pid in " + pids + "; do [ ! -e /proc/$pid/exe ] || echo $pid; done";
    assertThat(box.allot("run", "--queue", "owner", "sh", "-c", survivors).result()).isEmpty();

    Preemption record = client.why(victim).preemptions().getFirst();
    Preemption.Victim taken = record.victims().getFirst();
    assertThat(record.result()).isEqualTo(PlanResult.STARTED);
    assertThat(taken.reason()).isEqualTo(Reason.GUARANTEE);
    assertThat(taken.outcome()).isEqualTo(Outcome.PREEMPTED);
    assertThat(Duration.between(record.at(), taken.endedAt()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    assertThat(client.attempts(victim, Query.NONE).attempts().getFirst().exitCode()).isEqualTo(137);
    assertThat(box.allot("why", victim).result())
        .contains("in owner (started)", "guarantee:", "cpu-s");
    assertThat(box.allot("preemptions", "--job", victim).result())
        .containsPattern("default .* owner +guarantee +started");
    assertThat(box.allot("preemptions", "--job", victim, "--reason", "tier", "--json").result())
        .isEqualTo("[]");
    assertThat(box.allot("preemptions", "--job", victim, "--by-queue").result())
        .containsPattern("default +1 ")
        .containsPattern("owner +0 +- +1 ");
  }

  @Test
  void touchingTheCheckpointFileChangesWhoIsPreempted() throws IOException {
    String older =
        box.submit("echo $ALLOT_CHECKPOINT_FILE > older; sleep 600", "resources: {cpu: 2}");
    String checkpoint = box.awaitLine("older");
    String younger = box.submit("echo > younger; sleep 600", "resources: {cpu: 2}");
    box.awaitLine("younger");
    JsonNode forecast = box.allot("submit", "--dry-run", "--json", "-q", "owner", "true").json();
    assertThat(forecast.get("victims").findValuesAsText("job")).containsExactly(younger);

    box.shell("touch " + checkpoint).exits(0);
    client.followEvents(
        Query.NONE.with("job", older), 0, event -> !event.type().equals("checkpointed"));
    client.awaitEnd(box.submit("true", "queue: owner"), _ -> {});

    assertThat(client.why(older).preemptions()).hasSize(1);
    assertThat(client.why(younger).preemptions()).isEmpty();
  }

  @Test
  void dryRunsNameTheirVictimsAndChangeNothing() throws IOException {
    String borrower =
        box.submit("echo > borrower; sleep 600", "name: borrower", "resources: {cpu: 4}");
    box.awaitLine("borrower");
    String waiting = box.submit("true", "name: waiting", "queue: other");
    box.write("edit.yaml", QUEUES.replace("other: {}", "other: {guarantee: {cpu: 1}}"));
    Object before = List.of(client.events(Query.NONE), client.jobs(Query.NONE), client.queueFile());

    assertThat(box.allot("submit", "--dry-run", "-q", "owner", "true").result())
        .containsPattern("here +1 ")
        .containsPattern(borrower + " \\(borrower\\) .* guarantee");
    assertThat(box.allot("apply", "--dry-run", "edit.yaml").result())
        .containsPattern(borrower + " \\(borrower\\) .* waiting +guarantee");

    assertThat(List.of(client.events(Query.NONE), client.jobs(Query.NONE), client.queueFile()))
        .isEqualTo(before);
    box.allot("apply", "edit.yaml").exits(0);
    assertThat(client.awaitEnd(waiting, _ -> {}).state()).isEqualTo(JobState.SUCCEEDED);
    box.allot("apply", "queues.yaml").exits(0);
  }

  @Test
  void aGuaranteeAboveTheClusterNeedsForce() throws IOException {
    box.write("large.yaml", QUEUES.replace("cpu: 2", "cpu: 200"));
    box.allot("apply", "large.yaml").exits(1).says("--force");
    box.allot("apply", "--force", "large.yaml").exits(0);
    box.allot("apply", "queues.yaml").exits(0);
  }
}
