package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.TokenList;
import dev.allot.core.job.Exit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What queues let users do, and what users see of each other. */
class RightsTest extends ServerFixture {
  private static final String QUEUES =
      """
      queues:
        lab:
          guarantee: {cpu: 2}
          access: {submit: [alice, 'group:ml'], administer: [lead], priority: ['group:ml']}
        lab/serving: {guarantee: {cpu: 2}, access: {production: [alice]}}
        open: {}
      """;

  private Api alice;
  private Api bob;
  private Api lead;

  @BeforeEach
  void addUsers() {
    api.apply(QUEUES);
    alice = api.addUser("alice", "");
    bob = api.addUser("bob", "groups: [ml]");
    lead = api.addUser("lead", "");
  }

  @Test
  void queuesSayWhoMaySubmitAtWhichRank() {
    Api outsider = api.addUser("outsider", "");
    String serving = "queue: lab/serving, resources: {cpu: 0.1}, ";

    refused(outsider, serving, "queue");
    refused(outsider, "queue: open, priority: 1", "priority");
    refused(alice, serving + "priority: 1", "priority");
    refused(bob, serving + "tier: production", "tier");

    assertThat(api.job(outsider.submit("queue: open")).user()).isEqualTo("outsider");
    alice.submit(serving + "tier: production");
    bob.submit(serving + "priority: 1");
    lead.submit(serving + "tier: production, priority: 1");
    api.submit(serving + "tier: production, priority: 1");
    assertThat(api.jobIds("")).hasSize(5);
  }

  @Test
  void volumesAndIdempotencyKeysAreTheirOwners() {
    String making =
        "queue: lab/serving, count: 2, volumes: [{name: 'd{task}', path: d, size: 1Gi}]";
    String mounting = "queue: lab/serving, volumes: [{name: d1, path: d}]";
    alice.submit(making);

    refused(bob, making, "volumes");
    refused(bob, mounting, "volumes");
    bob.send("POST", "volumes", "{name: d1, queue: lab/serving, size: 1Gi}").problem(403);
    lead.submit(mounting);
    alice.submit(mounting);

    assertThat(Stream.of(alice, bob, alice).map(RightsTest::submitWithKey))
        .containsExactly("4", "5", "4");
  }

  @Test
  void aCommandIsPrivateWhereverItCouldShow() throws InterruptedException {
    FakeAgent agent = join("a", 2);
    String id =
        alice
            .send("POST", "jobs", "{name: train, queue: lab/serving, command: [hunter2]}")
            .as(JobAccepted.class)
            .id();
    ToAgent.Run run = agent.expect(ToAgent.Run.class);
    assertThat(run.grant().user()).isEqualTo("alice");
    Exit exit = new Exit(127, false, System.currentTimeMillis(), "cannot run hunter2");
    agent.send(new ToServer.Exited(run.attempt(), exit, null));
    agent.awaitAcknowledged(run.attempt());

    String job = "jobs/" + id;
    for (String path :
        List.of("jobs", job, job + "/watch", job + "/why", job + "/attempts", "events")) {
      assertThat(alice.get(path).body()).as(path).contains("hunter2");
      assertThat(lead.get(path).body()).as(path).contains("hunter2");
      assertThat(bob.get(path).body()).as(path).contains("failed").doesNotContain("hunter2");
    }
    try (Api.Lines<EventLine> events =
        bob.watch("events/watch?after=0&job=" + id, EventLine.class)) {
      assertThat(Stream.generate(events::next).limit(3))
          .map(event -> event.type() + " " + event.detail())
          .endsWith("failed null");
    }
    assertThat(alice.jobIds("search=hunter")).containsExactly(id);
    assertThat(bob.jobIds("search=hunter")).isEmpty();
    assertThat(bob.jobIds("search=train")).containsExactly(id);
  }

  @Test
  void aHeldCallToATerminalEndsWithItsToken() throws InterruptedException {
    FakeAgent agent = join("a", 2);
    String path = "jobs/" + alice.submit("queue: open") + "/terminals/main";
    agent.expectRun();
    CompletableFuture<Api.Reply> read =
        CompletableFuture.supplyAsync(
            () -> alice.send("POST", path, "{\"type\": \"read\", \"piece\": 0}"),
            Thread::startVirtualThread);
    agent.expect(ToAgent.CallTerminal.class);

    api.send("DELETE", "users/alice/tokens", "").as(TokenList.class);

    read.join().problem(401);
  }

  private static void refused(Api user, String keys, String field) {
    for (String path : List.of("jobs", "jobs?dry_run")) {
      assertThat(user.send("POST", path, "{command: ['true'], " + keys + "}").problem(403).field())
          .isEqualTo(field);
    }
  }

  private static String submitWithKey(Api user) {
    return user.send(
            user.request("POST", "jobs", "{command: ['true'], queue: open}")
                .header("Idempotency-Key", "same"))
        .as(JobAccepted.class)
        .id();
  }
}
