package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.NodeList;
import dev.allot.core.job.AttemptId;
import dev.allot.server.store.Copies;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real server, on a fresh store for each test: PostgreSQL under {@code -Dstore=postgres}. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ServerFixture {
  /** Two teams, of which {@code owner} can take the whole of a node with two cores. */
  static final String TWO_TEAMS =
      "queues: {lab/owner: {guarantee: {cpu: 2}}, guest: {preemption: {grace: 1m}}}";

  @TempDir Path temporary;
  Path data;
  Server server;
  Api api;

  /** Null for SQLite. */
  Postgres database;

  static ConditionFactory eventually() {
    return Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60));
  }

  static Postgres newDatabase() {
    return Postgres.at(PrivatePostgres.get().newDatabase(), null);
  }

  boolean onPostgres() {
    return "postgres".equals(System.getProperty("store"));
  }

  void assumeSqlite() {
    assumeTrue(database == null, "is about SQLite's files");
  }

  @BeforeEach
  void startServer() {
    data = temporary.resolve("data dir?#");
    database = onPostgres() ? newDatabase() : null;
    start(ServerConfig.of(data, 0));
  }

  @AfterEach
  void stop() {
    api.close();
    server.close();
  }

  void start(ServerConfig config) {
    server = Server.start(config.withStore(database));
    api = new Api(server);
  }

  void restart() {
    stop();
    start(ServerConfig.of(data, 0));
  }

  /** Goes on from the store as it is now, as after a SIGKILL. */
  void crash() throws IOException {
    if (database != null) {
      server.loop().close();
      restart();
      return;
    }
    Path copy = Files.createTempDirectory(temporary, "crashed");
    server
        .loop()
        .read(
            _ -> {
              Stream.of("allot.db", "allot.db-wal", "admin.token")
                  .forEach(name -> copy(data.resolve(name), copy.resolve(name)));
              return copy;
            });
    data = copy;
    restart();
  }

  FakeAgent connect() {
    return new FakeAgent(api, server.agentToken());
  }

  FakeAgent join(String node, int cpus, AttemptId... attempts) throws InterruptedException {
    FakeAgent agent = connect();
    agent.send(FakeAgent.hello(node, cpus, "identity of " + node, null, attempts));
    agent.expect(ToAgent.Welcome.class);
    return agent;
  }

  void disconnect(FakeAgent agent, String node) {
    agent.disconnect();
    eventually()
        .until(
            () ->
                api.get("nodes").as(NodeList.class).nodes().stream()
                    .noneMatch(each -> each.name().equals(node) && each.reachable()));
  }

  /** Every byte in the data directory but for the admin's token file, or in a database's backup. */
  String storedBytes() throws IOException {
    if (database != null) {
      Path backup = Files.createTempDirectory(temporary, "stored").resolve("backup");
      new Copies(Schema.CURRENT).backUp(database, backup);
      return new String(Files.readAllBytes(backup), UTF_8);
    }
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.list(data)) {
      for (Path file : files.filter(each -> !each.endsWith("admin.token")).toList()) {
        all.append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return all.toString();
  }

  private static void copy(Path from, Path to) {
    try {
      Files.copy(from, to);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
