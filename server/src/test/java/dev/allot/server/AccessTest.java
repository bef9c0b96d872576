package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.TokenIssued;
import java.io.IOException;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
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
  void basicTakesTheTokenAsItsPassword() {
    String pair =
        Base64.getEncoder().encodeToString(("anyone:" + server.adminToken()).getBytes(UTF_8));

    assertThat(api.send(api.anonymous("nodes").header("Authorization", "basic " + pair)).status())
        .isEqualTo(200);
    api.send(api.anonymous("nodes").header("Authorization", "Basic !")).problem(401);
  }

  @Test
  void theFilesArePrivate() throws IOException {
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
