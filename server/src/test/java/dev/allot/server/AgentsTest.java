package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.Why;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobState;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AgentsTest extends ServerFixture {
  @Test
  void aReturningAgentIsToldOnlyWhatItLacks() throws Exception {
    FakeAgent agent = join("a", 3);
    api.submit("count: 2");
    String cancelled = api.submit("");
    List<AttemptId> attempts = List.of(agent.expectRun(), agent.expectRun(), agent.expectRun());
    disconnect(agent, "a");
    api.cancel(cancelled);
    crash();

    AttemptId stray = new AttemptId(99, 0, 1);
    agent = connect();
    agent.send(
        FakeAgent.hello("a", 3, "identity of a", null, attempts.get(0), attempts.get(2), stray));
    agent.expect(ToAgent.Welcome.class);

    assertThat(agent.expect(ToAgent.Stop.class).attempt()).isEqualTo(attempts.get(2));
    assertThat(agent.expect(ToAgent.Stop.class)).isEqualTo(new ToAgent.Stop(stray, 0));
    agent.exit(stray, 0, true);
    assertThat(agent.expectRun()).isEqualTo(attempts.get(1));
    assertThat(agent.expect(ToAgent.Stop.class).attempt()).isEqualTo(attempts.get(2));
    agent.exit(attempts.get(0), 7, false);
    agent.exit(attempts.get(0), 8, false);
    agent.expectNothing();
    assertThat(api.job("1").exitCode()).isEqualTo(7);
  }

  @Test
  void aNodeThatIsAwayGetsNoTasks() throws Exception {
    disconnect(join("a", 1), "a");
    String id = api.submit("");
    assertThat(api.job(id).state()).isEqualTo(JobState.PENDING);

    assertThat(join("a", 1).expectRun().job()).isEqualTo(1);
    assertThat(api.get("nodes").body()).contains("\"reachable\":true", "\"used\":{\"cpu\":1}");
  }

  @Test
  void aNewConnectionOfOneAgentReplacesItsOld() throws Exception {
    FakeAgent old = join("a", 1);
    FakeAgent fresh = join("a", 1);
    old.disconnect();
    api.submit("");

    assertThat(fresh.expectRun().job()).isEqualTo(1);
  }

  @Test
  void aNameChangesHandsOnlyWhenItsNodeIsAwayAndIdle() throws Exception {
    FakeAgent first = join("a", 1);
    assertThat(refusalOf(FakeAgent.hello("a", 1, "other", null)))
        .contains("another agent is connected");
    api.submit("");
    AttemptId attempt = first.expectRun();
    disconnect(first, "a");
    assertThat(refusalOf(FakeAgent.hello("a", 1, "other", null))).contains("unfinished tasks");

    first = join("a", 1, attempt);
    first.exit(attempt, 0, false);
    disconnect(first, "a");
    FakeAgent second = connect();
    second.send(FakeAgent.hello("a", 1, "other", null));
    second.expect(ToAgent.Welcome.class);
  }

  @Test
  void strangersAndGarbageAreRefusedAndHarmNobody() throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("");
    AttemptId attempt = agent.expectRun();
    ToServer exit = new ToServer.Exited(attempt, new Exit(1, false, 0, ""), null);
    NodeSpec node = new NodeSpec("b", Resources.NONE, Map.of());

    assertThat(refusalOf(FakeAgent.hello("b", 1, "b", "elsewhere", attempt), exit))
        .contains("another cluster");
    assertThat(
            refusalOf(
                new ToServer.Hello(
                    99, node, Isolation.WATCHED, "b", "b", null, "b", List.of(), null)))
        .contains("version 99");
    assertThat(refusalOf(FakeAgent.hello("b\n", 1, "b", null))).contains("name");
    assertThat(refusalOf(exit)).contains("hello");
    FakeAgent garbled = connect();
    garbled.sendText("[{\"type\": \"hello\", \"version\": 1}]");
    garbled.expect(ToAgent.Refused.class);

    agent.exit(attempt, 0, false);
    assertThat(api.job("1").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aGangsMembersWaitForItsPortWhichSurvivesACrash() throws Exception {
    Map<String, FakeAgent> agents = Map.of("a", join("a", 1), "b", join("b", 1));
    api.submit("count: 2, gang: true");
    List<String> nodes =
        api.get("jobs/1/attempts").as(AttemptPage.class).attempts().stream()
            .map(AttemptStatus::node)
            .toList();
    FakeAgent master = agents.get(nodes.get(0));
    FakeAgent member = agents.get(nodes.get(1));
    List<String> addresses = nodes.stream().map(node -> node + ".example").toList();

    ToAgent.Run first = master.expect(ToAgent.Run.class);
    assertThat(first.gang()).isEqualTo(new ToAgent.Gang(nodes, addresses, null));
    member.expectNothing();
    master.send(new ToServer.MasterPort(first.attempt(), 20_001));
    ToAgent.Run second = member.expect(ToAgent.Run.class);
    assertThat(second.gang()).isEqualTo(new ToAgent.Gang(nodes, addresses, 20_001));

    crash();
    assertThat(join(nodes.get(1), 1).expect(ToAgent.Run.class)).isEqualTo(second);
  }

  @Test
  void aGangFailsWithTheCodeOfTheMemberThatBrokeItsLastStart() throws Exception {
    FakeAgent agent = join("a", 2);
    api.submit("count: 2, gang: true, retries: 1, retry_backoff: 1ms");
    for (int code : List.of(5, 6)) {
      AttemptId master = agent.expectRun();
      agent.send(new ToServer.MasterPort(master, 20_001));
      agent.exit(agent.expectRun(), code, false);
      assertThat(agent.expect(ToAgent.Stop.class).attempt()).isEqualTo(master);
      agent.exit(master, 143, true);
    }

    assertThat(api.get("jobs/1/why").as(Why.class).summary())
        .isEqualTo("Job 1 failed with exit code 6.");
  }

  @Test
  void aTimeLimitIsEnforcedWithNoRequestToPromptIt() throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("time_limit: 50ms");
    AttemptId attempt = agent.expectRun();

    assertThat(agent.expect(ToAgent.Stop.class).attempt()).isEqualTo(attempt);
    assertThat(api.get("jobs/1/attempts").body()).contains("\"stop_cause\":\"time_limit\"");
  }

  private String refusalOf(ToServer... messages) throws InterruptedException {
    FakeAgent agent = connect();
    agent.send(messages);
    return agent.expect(ToAgent.Refused.class).reason();
  }
}
