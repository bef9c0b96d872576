package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.EventLine;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.job.JobSpec;
import dev.allot.server.store.Select;
import dev.allot.server.store.StoredJson;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartTest extends ServerFixture {
  @Test
  void snapshotAndTailEachRebuildTheSameState() throws Exception {
    FakeAgent agent = join("a", 2);
    api.apply("queues: {lab/owner: {guarantee: {cpu: 50%}}, guest: {limit: {cpu: 2}}}");
    api.submit("queue: guest, count: 5, constraints: {node: a}");
    agent.exit(agent.expectRun(), 1, false);
    api.submit("queue: lab/owner");
    JsonNode before = state();

    crash();
    assertThat(state()).isEqualTo(before);
    restart();
    assertThat(state()).isEqualTo(before);
    assertThat(
            server
                .loop()
                .<Long>read(batch -> batch.journal().lastSeq() - batch.journal().snapshotSeq()))
        .isZero();

    assertThat(api.submit("queue: guest")).isEqualTo("3");
    JsonNode later = state();
    crash();
    assertThat(state()).isEqualTo(later);
  }

  @Test
  void aSnapshotOfManyPartsCountsOnlyOnceItIsWhole() throws IOException {
    Random random = new Random(1);
    for (int job = 0; job < 200; job++) {
      api.submit(
          IntStream.range(0, 60)
              .mapToObj(label -> "l" + label + ": x" + new BigInteger(600, random).toString(36))
              .collect(Collectors.joining(", ", "constraints: {", "}")));
    }
    JsonNode before = state();
    restart();
    assertThat(
            new Select("part FROM snapshot_parts").list(server.store(), row -> row.integer("part")))
        .hasSizeGreaterThan(1);

    server
        .loop()
        .execute(
            batch ->
                IntStream.range(0, 9).forEach(part -> batch.journal().savePart(part, new byte[1])));
    crash();
    assertThat(state()).isEqualTo(before);
    restart();
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void aTurnThatFailsLeavesNoTrace() throws Exception {
    FakeAgent agent = join("a", 1);

    assertThatThrownBy(
            () ->
                server
                    .loop()
                    .execute(
                        batch -> {
                          batch.scheduler().submit(batch.now(), JobSpec.builder("doomed").build());
                          batch
                              .journal()
                              .appendRejection(batch.now(), JobSpec.builder("doomed").build(), "");
                          throw new IllegalStateException("planted by the test");
                        }))
        .hasMessage("planted by the test");

    assertThat(api.submit("name: real")).isEqualTo("1");
    assertThat(agent.expect(ToAgent.Run.class).jobName()).isEqualTo("real");
    assertThat(api.events(""))
        .extracting(EventLine::seq, EventLine::type)
        .containsExactly(tuple(1L, "node_joined"), tuple(2L, "submitted"), tuple(3L, "started"));
  }

  @Test
  void aSecondServerIsRefusedTheDirectoryAndThePort() {
    Path other = temporary.resolve("other");

    assertThatThrownBy(() -> Server.start(ServerConfig.of(data, 0)))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("another server");
    assertThatThrownBy(() -> Server.start(ServerConfig.of(other, server.port())))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("port " + server.port());
    Server.start(ServerConfig.of(other, 0)).close();
    assertThat(api.submit("")).isEqualTo("1");
  }

  @Test
  void aNewerOrDamagedStoreIsRefusedAndLeftAlone() throws IOException {
    assumeSqlite();
    server.loop().execute(batch -> batch.writer().set("format", 99));
    stop();
    assertThatThrownBy(() -> Server.start(ServerConfig.of(data, 0)))
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll("format 99", "newer");

    Path file = Files.writeString(data.resolve("allot.db"), "not a database ".repeat(100));
    assertThatThrownBy(() -> Server.start(ServerConfig.of(data, 0)))
        .isInstanceOf(StartException.class)
        .hasMessageContaining("not a database");
    assertThat(file).hasContent("not a database ".repeat(100));
  }

  @Test
  void healthCanWaitForTheAgent() throws Exception {
    stop();
    start(ServerConfig.of(data, 0).awaitingAgent());
    api.send(api.anonymous("/healthz")).problem(503);

    join("a", 1);
    server.ready().join();

    assertThat(api.send(api.anonymous("/healthz")).status()).isEqualTo(200);
  }

  /** All but the clock. */
  private JsonNode state() {
    Snapshot.State state = server.loop().read(batch -> batch.scheduler().snapshot().state());
    return StoredJson.MAPPER.<ObjectNode>valueToTree(state).without("at");
  }
}
