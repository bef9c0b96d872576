package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.client.Client;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.TokenRequest;
import dev.allot.api.wire.UserRequest;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two people at one {@code up}. */
class AccessIT {
  @AutoClose private static Sandbox box;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.up();
  }

  @Test
  void aUserFromTheirFirstTokenToTheirRemoval() throws IOException {
    assertThat(
            box.allot("user", "add", "alice", "--groups", "ml, ops", "--limit", "jobs=3").result())
        .containsPattern("alice +user +ml,ops +no +rate=200,streams=256,jobs=3,tasks=100000");
    JsonNode issued = box.allot("token", "create", "--user", "alice", "--json").json();
    Map<String, String> alice = Map.of("ALLOT_TOKEN", issued.get("token").asText());
    String id = issued.at("/status/id").asText();
    String job = box.submit("true");

    Running whoami = box.allot(alice, "whoami");
    Running list = box.allot(alice, "token", "list");
    box.allot(alice, "logs", job).exits(1).says("may read the logs of job " + job);
    assertThat(whoami.result()).containsPattern("User +alice").containsPattern("Groups +ml,ops");
    assertThat(list.result()).hasLineCount(2).contains(id);

    assertThat(box.allot("token", "revoke", id).result()).isEqualTo("Revoked " + id);
    box.allot(alice, "whoami").exits(1).says("revoked");
    assertThat(box.allot("user", "remove", "alice").result()).isEqualTo("Removed alice");
  }

  @Test
  void aJobRunsAsItsUserAndAsRootOnlyByGrant() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can change accounts");
    Client admin = box.client();
    admin.addUser(new UserRequest("nobody", null, null, null, null));
    String token = admin.createToken(new TokenRequest("nobody", null, null, null, null)).token();
    assertThat(
            box.allot(Map.of("ALLOT_TOKEN", token), "run", "--directory", "/", "--", "id", "-un")
                .result())
        .isEqualTo("nobody");

    box.allot("user", "set", "root", "--no-root").exits(0);
    JobStatus refused = admin.awaitEnd(box.submit("true"), _ -> {});
    admin.changeUser("root", new UserRequest(null, null, null, true, null));

    assertThat(refused.state()).isEqualTo(JobState.FAILED);
    assertThat(refused.detail()).contains("uid 0");
    assertThat(admin.awaitEnd(box.submit("true"), _ -> {}).state()).isEqualTo(JobState.SUCCEEDED);
  }
}
