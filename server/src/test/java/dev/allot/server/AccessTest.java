package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import java.io.IOException;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends ServerFixture {
  @Test
  void onlyATokenLearnsWhichRoutesExist() {
    api.send(api.anonymous("nothing")).problem(401);
    api.with("wrong").get("nothing").problem(401);
    api.get("nothing").problem(404);
  }

  @Test
  void theAgentsSocketWantsAToken() throws Exception {
    String token = api.send("POST", "tokens", "role: agent").as(TokenIssued.class).token();
    restart();

    assertThatThrownBy(() -> new FakeAgent(api, "wrong"))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            e -> assertThat(e.getResponse().statusCode()).isEqualTo(401));
    FakeAgent agent = new FakeAgent(api, token);
    agent.send(FakeAgent.hello("a", 1, "one", null));
    assertThat(agent.expect(ToAgent.Welcome.class).epoch()).isEqualTo(2);
    assertThat(storedBytes()).doesNotContain(token).doesNotContain(server.adminToken());
  }

  @Test
  void anAgentSpeaksOnlyForItsOwnNode() throws InterruptedException {
    String shared = api.issue("role: agent").token();
    String forA = api.issue("role: agent, node: a").token();
    FakeAgent b = greet(shared, "b", "one");
    b.expect(ToAgent.Welcome.class);
    greet(shared, "c", "two").expect(ToAgent.Welcome.class);
    disconnect(b, "b");

    assertThat(refusal(greet(shared, "b", "two"))).contains("belongs to another agent");
    assertThat(refusal(greet(shared, "a", "two"))).contains("has a token of its own");
    assertThat(refusal(greet(forA, "b", "one"))).contains("good only for node 'a'");
    greet(forA, "a", "three").expect(ToAgent.Welcome.class);
    greet(api.issue("role: agent, node: b").token(), "b", "new").expect(ToAgent.Welcome.class);
  }

  @Test
  void revokingAnAgentsTokenDisconnectsIt() throws InterruptedException {
    TokenIssued issued = api.issue("role: agent");
    FakeAgent agent = greet(issued.token(), "a", "one");
    agent.expect(ToAgent.Welcome.class);

    api.send("DELETE", "tokens/" + issued.status().id(), "").as(TokenList.class);

    // Its heartbeats show that silence is not what ends the connection.
    eventually()
        .until(
            () -> {
              try {
                agent.send(new ToServer.Heartbeat());
                return false;
              } catch (CompletionException closed) {
                return true;
              }
            });
    eventually().until(() -> !api.get("nodes/a").as(NodeStatus.class).reachable());
  }

  private FakeAgent greet(String token, String node, String identity) {
    FakeAgent agent = new FakeAgent(api, token);
    agent.send(FakeAgent.hello(node, 1, identity, null));
    return agent;
  }

  private static String refusal(FakeAgent agent) throws InterruptedException {
    return agent.expect(ToAgent.Refused.class).reason();
  }

  @Test
  void basicTakesTheTokenAsItsPassword() {
    String pair =
        Base64.getEncoder().encodeToString(("anyone:" + server.adminToken()).getBytes(UTF_8));

    assertThat(api.send(api.anonymous("nodes").header("Authorization", "basic " + pair)).status())
        .isEqualTo(200);
    api.send(api.anonymous("nodes").header("Authorization", "Basic !")).problem(401);
  }

  @Test
  void theFilesArePrivate() throws IOException {
    assumeSqlite();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
        .isEqualTo("rwx------");
    try (Stream<Path> files = Files.list(data)) {
      assertThat(files)
          .hasSize(5)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .isEqualTo("rw-------"));
    }
  }

  @Test
  void theAdminsTokenLastsUntilItsFileIsDeleted() throws IOException {
    String first = server.adminToken();
    restart();
    assertThat(data.resolve("admin.token")).hasContent(first);

    Files.delete(data.resolve("admin.token"));
    restart();

    assertThat(data.resolve("admin.token")).hasContent(server.adminToken());
    api.send(api.anonymous("nodes").header("Authorization", "Bearer " + first)).problem(401);
  }
}
