package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.wire.JobPreempted;
import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.NodeStatus.State;
import dev.allot.api.wire.Preemption;
import dev.allot.core.event.Reason;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends ServerFixture {
  @Test
  void aCordonOutlastsARestartAndKeepsItsReasonAsText() throws Exception {
    join("a", 1);
    post("nodes/a/cordon", "{\"reason\": \"<b>fan</b> %s\\n'\"}");
    restart();
    FakeAgent agent = join("a", 1);
    agent.send(new ToServer.Unfit("a later reason"));
    String id = api.submit("");

    assertThat(post("nodes/a/cordon", "").reason()).isEqualTo("<b>fan</b> %s\n'");
    assertThat(node("a").state()).isEqualTo(State.CORDONED);
    assertThat(api.job(id).state()).isEqualTo(JobState.PENDING);
    agent.expectNothing();
    assertThat(post("nodes/a/resume", "").state()).isEqualTo(State.READY);
    assertThat(agent.expectRun().job()).isEqualTo(1);
  }

  @Test
  void aDrainMovesAServiceOneTaskAtATimeAndTakesTheRestAtItsDeadline() throws Exception {
    FakeAgent old = join("a", 3);
    api.submit("kind: service, count: 2");
    old.send(
        new ToServer.Health(old.expectRun(), true), new ToServer.Health(old.expectRun(), true));
    api.submit("");
    AttemptId batch = old.expectRun();
    old.expectNothing();
    FakeAgent spare = join("b", 3);

    NodeStatus draining = post("nodes/a/drain", "{reason: new fan}");
    assertThat(draining.state()).isEqualTo(State.DRAINING);
    assertThat(post("nodes/a/drain", "").drainBy()).isNotNull().isEqualTo(draining.drainBy());
    for (int task = 0; task < 2; task++) {
      old.exit(old.expect(ToAgent.Stop.class).attempt(), 143, true);
      AttemptId replacement = spare.expectRun();
      old.expectNothing();
      spare.send(new ToServer.Health(replacement, true));
    }
    post("nodes/a/drain", "{deadline: 0s}");
    ToAgent.Stop notice = old.expect(ToAgent.Stop.class);
    old.exit(batch, 143, true);

    assertThat(notice.graceMillis()).isPositive();
    assertThat(spare.expectRun().job()).isEqualTo(batch.job());
    assertThat(node("a").state()).isEqualTo(State.DRAINED);
    assertThat(api.preemptions("reason=drain"))
        .hasSize(3)
        .allSatisfy(entry -> assertThat(entry.cause()).contains("new fan"));
  }

  @Test
  void anOperatorsPreemptionIsOneEntryInTheLedger() throws Exception {
    FakeAgent agent = join("a", 2);
    api.submit("count: 2");
    List<AttemptId> attempts = List.of(agent.expectRun(), agent.expectRun());

    assertThat(api.send("POST", "jobs/1/preempt", "{reason: too loud}").as(JobPreempted.class))
        .isEqualTo(new JobPreempted("1", 2));
    api.send("POST", "jobs/1/preempt", "{reason: again}").problem(409);
    agent.expect(ToAgent.Stop.class);
    agent.expect(ToAgent.Stop.class);
    attempts.forEach(attempt -> agent.exit(attempt, 143, true));

    assertThat(agent.expectRun().attempt()).isEqualTo(2);
    Preemption entry = api.preemptions("").getFirst();
    assertThat(entry.cause()).isEqualTo("too loud");
    assertThat(entry.victims())
        .hasSize(2)
        .allMatch(it -> it.reason() == Reason.OPERATOR && it.outcome() == Outcome.PREEMPTED);
  }

  @Test
  void aNodeThatIsUnfitOrComesBackWithFewerGpusIsCordoned() throws Exception {
    join("a", 1).send(new ToServer.Unfit("too hot\033[2J"));
    welcome("b", 0, "it was sick from the start");
    welcome("c", 8, null);
    assertThat(node("c").state()).isEqualTo(State.READY);
    welcome("c", 7, null);

    eventually().until(() -> "too hot\\u001b[2J".equals(node("a").reason()));
    assertThat(node("b").reason()).isEqualTo("it was sick from the start");
    assertThat(node("c").reason()).contains("had 8, and came back with 7");
  }

  @Test
  void badRequestsNameTheirCauseAndChangeNothing() throws Exception {
    join("gpu-1", 1);

    assertThat(api.send("POST", "nodes/gpu1/drain", "").problem(404).detail()).contains("'gpu-1'");
    Map.of(
            "{deadline: soon}",
            "deadline",
            "{dedline: 1h}",
            "dedline",
            "{reason: ' '}",
            "reason",
            "{reason: " + "x".repeat(501) + "}",
            "reason")
        .forEach(
            (body, field) ->
                assertThat(api.send("POST", "nodes/gpu-1/drain", body).problem(400).field())
                    .isEqualTo(field));
    assertThat(api.send("POST", "jobs/1/preempt", "").problem(400).field()).isEqualTo("reason");
    api.send("POST", "jobs/1/preempt", "{reason: x}").problem(404);
    assertThat(node("gpu-1").state()).isEqualTo(State.READY);
  }

  private void welcome(String node, int gpus, String fault) throws InterruptedException {
    NodeSpec spec = new NodeSpec(node, Resources.of(Resources.GPU, 1000L * gpus), Map.of());
    FakeAgent agent = connect();
    agent.send(
        new ToServer.Hello(
            Protocol.VERSION, spec, Isolation.WATCHED, node, "s", null, node, List.of(), fault));
    agent.expect(ToAgent.Welcome.class);
  }

  private NodeStatus post(String path, String body) {
    return api.send("POST", path, body).as(NodeStatus.class);
  }

  private NodeStatus node(String name) {
    return api.get("nodes/" + name).as(NodeStatus.class);
  }
}
