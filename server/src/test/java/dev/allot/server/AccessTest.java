package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.TokenIssued;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Routes;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends ServerFixture {
  @Test
  void everyRouteButHealthWantsAnAdminsToken() {
    String agentToken = api.send("POST", "tokens", "role: agent").as(TokenIssued.class).token();

    for (Routes.Route route : server.routes().all()) {
      HttpRequest.Builder request =
          api.anonymous(examplePath(route))
              .method(route.method().name(), HttpRequest.BodyPublishers.noBody());
      if (route.audience() == Audience.ANYONE) {
        assertThat(api.send(request).status()).isEqualTo(200);
        assertThat(route.path()).doesNotStartWith(Routes.API);
      } else {
        api.send(request).problem(401);
        api.send(request.setHeader("Authorization", "Bearer wrong")).problem(401);
        api.send(request.setHeader("Authorization", "Bearer " + agentToken)).problem(403);
      }
    }
    api.send(api.anonymous("nothing")).problem(401);
  }

  @Test
  void aViewersTokenOpensOnlyTheMetrics() {
    String token = api.send("POST", "tokens", "role: viewer").as(TokenIssued.class).token();

    Stream<String> answered =
        server.routes().all().stream()
            .filter(route -> route.audience() != Audience.ANYONE)
            .filter(
                route ->
                    api.send(
                                api.anonymous(examplePath(route))
                                    .method(
                                        route.method().name(), HttpRequest.BodyPublishers.noBody())
                                    .header("Authorization", "Bearer " + token))
                            .status()
                        != 403)
            .map(Routes.Route::path);
    assertThat(answered)
        .containsExactlyInAnyOrder("/metrics", "/metrics/snapshot", "/vars", "/vars.json", "/jmx");
    assertThatThrownBy(() -> new FakeAgent(api, token))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            e -> assertThat(e.getResponse().statusCode()).isEqualTo(403));
  }

  private static String examplePath(Routes.Route route) {
    return route.path().replaceAll("\\{\\w+}", "1").replace("<file>", "page/main.js");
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
