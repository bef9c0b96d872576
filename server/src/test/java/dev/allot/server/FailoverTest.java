package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.JobAccepted;
import dev.allot.core.job.AttemptId;
import dev.allot.server.history.Pruning;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Replica;
import dev.allot.server.store.Schema;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Unavailable;
import java.io.IOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FailoverTest extends ServerFixture {
  private final List<Server> others = new ArrayList<>();

  @Override
  boolean onPostgres() {
    return true;
  }

  @AfterEach
  void stopOthers() {
    others.forEach(Server::close);
  }

  @Test
  void aStandbySendsClientsOnAndTakesOverWithEverything() throws Exception {
    String token = server.adminToken();
    Server standby = standby("second");
    try (Api anonymous = new Api(standby)) {
      Api second = anonymous.with(token);
      assertThat(temporary.resolve("second/admin.token")).doesNotExist();
      assertThat(second.get("/healthz").status()).isEqualTo(200);
      assertThat(second.get("/metrics").body()).endsWith("allot_standby 1\n");
      anonymous.get("/metrics").problem(401);
      Api.Reply sent = second.send("POST", "jobs?x=a%20b", "{}");
      assertThat(sent.status()).isEqualTo(307);
      assertThat(sent.response().headers().firstValue("Location"))
          .contains(server.url() + "/api/v1/jobs?x=a%20b");
      assertThatThrownBy(() -> second.connect(token, new WebSocket.Listener() {}))
          .cause()
          .isInstanceOfSatisfying(
              WebSocketHandshakeException.class,
              e -> assertThat(e.getResponse().statusCode()).isEqualTo(307));

      FakeAgent agent = join("a", 2);
      api.apply(TWO_TEAMS);
      api.submit("queue: guest, resources: {cpu: 2}");
      AttemptId victim = agent.expectRun();
      api.submit("queue: lab/owner, resources: {cpu: 2}");
      agent.expect(ToAgent.Stop.class);
      JsonNode before = state(server);
      assertThat(before.at("/state/plans")).hasSize(1);
      stop();
      eventually().until(standby::leads);

      assertThat(state(standby).get("state")).isEqualTo(before.get("state"));
      assertThat(state(standby).at("/observed/searches"))
          .isEqualTo(before.at("/observed/searches"));
      assertThat(temporary.resolve("second/admin.token")).doesNotExist();
      server = standby;
      api = second;
      agent = join("a", 2, victim);
      agent.expect(ToAgent.Stop.class);
      agent.exit(victim, 143, true);
      assertThat(agent.expectRun()).isEqualTo(new AttemptId(2, 0, victim.attempt()));
    }
  }

  @Test
  void aReplicaThatFellBehindThePruningReadsTheSnapshot() {
    try (Store store = Store.open(database, Schema.CURRENT, temporary)) {
      Replica replica = new Replica(store).catchUp();
      api.submit("");
      restart();
      new Pruning(server.loop(), store, new Retention(Duration.ofDays(1), 9, 0, 9)).prune();
      assertThat(api.events("")).isEmpty();
      api.submit("");

      assertThat(replica.catchUp().promote().jobs()).hasSize(2);
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostIsSettledByTheNextEpoch() {
    assertThatThrownBy(
            () ->
                server
                    .loop()
                    .execute(
                        batch -> {
                          batch.scheduler().skipIds(batch.now(), 100);
                          batch.scheduler().drainEvents().forEach(batch.journal()::append);
                          batch.writer().execute("COMMIT");
                          batch.writer().execute("SELECT pg_terminate_backend(pg_backend_pid())");
                        }))
        .isInstanceOf(Unavailable.class)
        .hasMessageContaining("may or may not");

    eventually().until(server::leads);
    assertThat(api.submit("")).isEqualTo("101");
  }

  @Test
  void aCrashOfTheDatabaseLosesNothing() {
    String first = api.submit("");
    PrivatePostgres.get().crash();
    try {
      eventually().until(() -> !server.leads());
      Api.Reply refused = api.get("jobs");
      refused.problem(503);
      assertThat(refused.response().headers().firstValue("Retry-After")).isPresent();
      assertThat(api.get("/healthz").status()).isEqualTo(200);
    } finally {
      PrivatePostgres.get().start();
    }
    eventually().until(server::leads);
    assertThat(List.of(api.submit(""), first)).isEqualTo(api.jobIds(""));
  }

  @Test
  void aFrozenLeaderIsReplacedAndStandsByAndAKilledOneIsReplaced() throws Exception {
    stop();
    String url = PrivatePostgres.get().newDatabase();
    database = Postgres.at(url, null);
    Path home = temporary.resolve("child");
    Process child =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ServerMain.class.getName(),
                home.toString(),
                url)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      URI jobs = URI.create(child.inputReader(UTF_8).readLine() + "/api/v1/jobs");
      Files.writeString(data.resolve("admin.token"), Files.readString(home.resolve("admin.token")));
      start(ServerConfig.of(data, 0));
      assertThat(submitAt(jobs).as(JobAccepted.class).id()).isEqualTo("1");

      signal(child, "STOP");
      eventually().until(server::leads);
      assertThat(api.submit("")).isEqualTo("2");
      signal(child, "CONT");
      assertThat(api.send(api.request("GET", "jobs", "").uri(jobs)).status()).isIn(307, 503);
      eventually().until(() -> submitAt(jobs).status() == 307);

      stop();
      eventually().until(() -> answersAt(jobs));
      start(ServerConfig.of(data, 0));
      assertThat(submitAt(jobs).as(JobAccepted.class).id()).isEqualTo("3");
      child.destroyForcibly();
      eventually().until(server::leads);
      assertThat(api.jobIds("")).containsExactly("3", "2", "1");
    } finally {
      child.destroyForcibly().waitFor();
    }
  }

  private boolean answersAt(URI jobs) {
    try (Api fresh = new Api(server)) {
      return fresh.send(fresh.request("GET", "jobs", "").uri(jobs)).status() == 200;
    }
  }

  private Api.Reply submitAt(URI jobs) {
    return api.send(api.request("POST", "jobs", "{command: ['true']}").uri(jobs));
  }

  private Server standby(String name) {
    others.add(Server.start(ServerConfig.of(temporary.resolve(name), 0).withStore(database)));
    return others.getLast();
  }

  private static void signal(Process process, String name)
      throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  /** All but the clock. */
  private static JsonNode state(Server of) {
    JsonNode all =
        StoredJson.MAPPER.valueToTree(of.loop().read(batch -> batch.scheduler().snapshot()));
    ((ObjectNode) all.get("state")).remove("at");
    return all;
  }
}
