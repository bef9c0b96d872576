package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.Address;
import dev.allot.api.wire.AddressList;
import dev.allot.api.wire.Scaled;
import dev.allot.core.job.AttemptId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServicesTest extends ServerFixture {
  private static final String WEB =
      "name: web, kind: service, ports: [http, metrics], resources: {cpu: 1}";

  @Test
  void aLookUpFollowsHealthAndSurvivesACrashWithNoAgent() throws Exception {
    FakeAgent agent = join("a", 2);
    String id = api.submit(WEB + ", count: 2, grace: 45s");
    ToAgent.Run run = agent.expect(ToAgent.Run.class);
    AttemptId second = agent.expectRun();
    assertThat(run.graceMillis()).isEqualTo(45_000);
    serve(agent, run.attempt(), 20_000, true);
    serve(agent, second, 20_010, false);
    awaitAddresses(api, "name=web&port=http&all", "a.example:20000", "a.example:20010");
    awaitAddresses(api, "name=web", "a.example:20000", "a.example:20001");

    // An agent speaks only for its own node.
    FakeAgent other = join("b", 0);
    serve(other, run.attempt(), 666, false);
    other.exit(run.attempt(), 0, false);
    crash();
    assertThat(found(api, "addresses?name=web&port=http")).containsExactly("a.example:20000");
    assertThat(found(api, "jobs/" + id + "/addresses?port=http"))
        .containsExactly("a.example:20000");
    JsonNode targets =
        api.with(api.issue("role: viewer").token()).get("targets").as(JsonNode.class);
    assertThat(targets)
        .map(group -> group.at("/targets/0").asText())
        .containsExactly("a.example:20001", "a.example:20011");
    assertThat(targets.at("/0/labels/allot_service").asText()).isEqualTo("web");
    assertThat(api.get("addresses?name=web&port=htp").problem(400).detail())
        .contains("did you mean 'http'?");

    agent = join("a", 2, run.attempt(), second);
    agent.send(new ToServer.Health(run.attempt(), false), new ToServer.Health(second, true));
    awaitAddresses(api, "name=web&port=http", "a.example:20010");
    assertThat(scale(api, id, 1).as(Scaled.class)).isEqualTo(new Scaled(id, 2, 1));
    assertThat(found(api, "addresses?name=web")).isEmpty();
    agent.exit(second, 0, true);
    assertThat(found(api, "addresses?name=web&port=http&all")).containsExactly("a.example:20000");
  }

  @Test
  void aNameIsItsOwnersAndScalingKeepsToTheirLimits() throws Exception {
    Api ana = api.addUser("ana", "limits: {tasks: 3}");
    Api eve = api.addUser("eve", "");
    FakeAgent agent = join("a", 3);
    eve.submit(WEB);
    serve(agent, agent.expectRun(), 20_000, true);
    assertThat(ana.get("addresses?name=web").problem(404).detail()).contains("ana has no");
    String blue = ana.submit(WEB);
    serve(agent, agent.expectRun(), 20_010, true);
    ana.submit(WEB);
    serve(agent, agent.expectRun(), 20_020, true);

    awaitAddresses(ana, "name=web&port=http", "a.example:20010", "a.example:20020");
    awaitAddresses(ana, "name=web&port=http&user=eve", "a.example:20000");
    scale(eve, blue, 0).problem(403);
    scale(ana, blue, -1).problem(400);
    assertThat(scale(ana, blue, 3).problem(403).detail()).contains("limit of 3");
    scale(ana, blue, 2).as(Scaled.class);

    api.apply("queues: {default: {access: {submit: [eve]}}}");
    scale(ana, blue, 1).as(Scaled.class);
    assertThat(scale(ana, blue, 2).problem(403).detail()).contains("may not submit");
  }

  private static Api.Reply scale(Api as, String id, int count) {
    return as.send("POST", "jobs/" + id + "/scale", "count: " + count);
  }

  private static void serve(FakeAgent agent, AttemptId attempt, int port, boolean healthy) {
    agent.send(
        new ToServer.Ports(attempt, Map.of("http", port, "metrics", port + 1)),
        new ToServer.Health(attempt, healthy));
  }

  private static void awaitAddresses(Api as, String query, String... expected) {
    eventually()
        .untilAsserted(() -> assertThat(found(as, "addresses?" + query)).containsExactly(expected));
  }

  private static List<String> found(Api as, String path) {
    return as.get(path).as(AddressList.class).addresses().stream()
        .map(Address::hostAndPort)
        .toList();
  }
}
