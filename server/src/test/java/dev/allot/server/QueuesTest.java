package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.format.QueueFile;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.QueuesApplied;
import org.junit.jupiter.api.Test;

class QueuesTest extends ServerFixture {
  @Test
  void aTreeIsShownInPlainNumbersAndReadBackAsAFile() throws Exception {
    join("a", 3);
    api.apply("queues: {a: {guarantee: {cpu: 50%}, limit: {gpu: 0, memory: 16Gi}}}");
    String file = api.get("queues/config").body();
    api.apply("queues: {other: {}}");
    api.apply(file);

    assertThat(file).contains("50%");
    assertThat(api.get("queues").body())
        .contains(
            "\"capacity\":{\"cpu\":3}",
            "\"guarantee\":{\"cpu\":1.5},\"limit\":{\"gpu\":0,\"memory\":17179869184}");
  }

  @Test
  void aGuaranteeAboveTheClusterNeedsForce() throws Exception {
    join("a", 1);

    assertThat(api.send("PUT", "queues", TWO_TEAMS).problem(409).type())
        .isEqualTo(Problem.NEEDS_FORCE);
    assertThat(api.get("queues/config").body()).doesNotContain("owner");
    assertThat(api.send("PUT", "queues?force=true", TWO_TEAMS).as(QueuesApplied.class).warnings())
        .isNotEmpty();
  }

  @Test
  void aFileGivenAtStartUpOnlyWarns() throws Exception {
    join("a", 1);
    stop();
    start(
        ServerConfig.of(data, 0)
            .withQueues(QueueFile.read(QueueFile.document(TWO_TEAMS.getBytes(UTF_8)))));

    assertThat(server.warnings()).isNotEmpty();
    assertThat(api.get("queues/config").body()).contains("lab/owner");
  }
}
