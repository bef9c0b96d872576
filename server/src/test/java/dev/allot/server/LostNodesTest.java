package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.NodeRemoved;
import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.NodeStatus.State;
import dev.allot.api.wire.Problem;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobState;
import dev.allot.server.nodes.Patience;
import org.junit.jupiter.api.Test;

class LostNodesTest extends ServerFixture {
  @Test
  void aNodeThatNeverReconnectsIsLostAndOnlyWhatMayRunTwiceIsReplaced() throws Exception {
    FakeAgent first = join("a", 2);
    api.submit("on_lost_node: replace");
    AttemptId replaced = first.expectRun();
    api.submit("");
    AttemptId batch = first.expectRun();
    stop();
    start(ServerConfig.of(data, 0).withPatience(new Patience(400, 0.5)));
    eventually().until(() -> String.valueOf(node("a").note()).contains("1 of 1 nodes are silent"));

    FakeAgent spare = join("b", 1);
    assertThat(spare.expectRun()).isEqualTo(new AttemptId(1, 0, 2));
    assertThat(node("a").state()).isEqualTo(State.LOST);
    assertThat(node("a").tasks()).isEqualTo(1);
    assertThat(api.get("jobs/2/why").body())
        .contains("on a, which is lost", "known to have stopped");

    api.submit("");
    FakeAgent back = join("a", 2, replaced, batch);
    assertThat(back.expect(ToAgent.Stop.class)).isEqualTo(new ToAgent.Stop(replaced, 0));
    assertThat(node("a").note()).isEqualTo("back, and stopping 1 replaced task");
    back.expectNothing();
    back.exit(replaced, 137, true);
    assertThat(back.expectRun().job()).isEqualTo(3);
    back.exit(batch, 0, false);
    assertThat(api.job("2").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void removalRestartsTasksAndFreesTheNameAndTheOldAgentStillStopsThem() throws Exception {
    FakeAgent old = join("a", 1);
    api.submit("");
    AttemptId attempt = old.expectRun();
    assertThat(api.send("DELETE", "nodes/a", "").problem(409).detail()).contains("drain");
    disconnect(old, "a");

    assertThat(api.send("DELETE", "nodes/a", "").as(NodeRemoved.class).tasksLost()).isEqualTo(1);
    FakeAgent fresh = connect();
    fresh.send(FakeAgent.hello("a", 1, "another machine", null));
    fresh.expect(ToAgent.Welcome.class);
    assertThat(fresh.expectRun().attempt()).isEqualTo(2);

    old = connect();
    old.send(FakeAgent.hello("a", 1, "identity of a", null, attempt));
    assertThat(old.expect(ToAgent.Refused.class).replaced()).containsExactly(attempt);
  }

  @Test
  void aNodeWithVolumesIsRemovedOnlyByForceAndTheyStayOnRecord() throws Exception {
    new FakeProvider(join("a", 1)).describe();
    api.send("POST", "volumes", "{name: data, size: 1Mi}").as(Object.class);

    Problem refusal = api.send("DELETE", "nodes/a", "").problem(409);
    assertThat(refusal.type()).isEqualTo(Problem.NEEDS_FORCE);
    assertThat(api.send("DELETE", "nodes/a?force", "").as(NodeRemoved.class).volumes())
        .containsExactly("data");
    assertThat(api.get("volumes/data").body()).contains("\"node\":\"a\"");
    api.get("nodes/a").problem(404);
    api.send("DELETE", "volumes/data?force", "").as(Object.class);
    api.get("volumes/data").problem(404);
  }

  @Test
  void anIdleAgentIsToldThatItsNodeWasRemoved() throws Exception {
    FakeAgent agent = join("a", 1);
    api.send("DELETE", "nodes/a", "").as(NodeRemoved.class);

    agent.expect(ToAgent.Removed.class);
  }

  @Test
  void anAgentSpeaksOnlyForItsOwnNodeAndKeepsItsNameWhileItHasTasks() throws Exception {
    FakeAgent owner = join("a", 1);
    api.submit("");
    AttemptId attempt = owner.expectRun();
    FakeAgent other = join("b", 1);

    other.send(new ToServer.Checkpointed(attempt, Long.MAX_VALUE));
    other.exit(attempt, 1, false);
    assertThat(api.job("1").state()).isEqualTo(JobState.RUNNING);
    assertThat(api.events("job=1")).noneMatch(event -> event.type().equals("checkpointed"));

    FakeAgent renamed = connect();
    renamed.send(FakeAgent.hello("c", 1, "identity of a", null, attempt));
    ToAgent.Refused refused = renamed.expect(ToAgent.Refused.class);
    assertThat(refused.reason()).contains("as node 'a'");
    assertThat(refused.replaced()).isEmpty();
  }

  private NodeStatus node(String name) {
    return api.get("nodes/" + name).as(NodeStatus.class);
  }
}
