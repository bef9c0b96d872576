package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueueStatus;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullDiskTest extends ServerFixture {
  /** Needs no root: SQLite answers a store that may not grow as it does a full disk. */
  @Test
  void aStoreThatCannotGrowRefusesTheWriteAndKeepsTheRest() throws Exception {
    FakeAgent agent = join("a", 1);
    assumeSqlite();
    server.loop().execute(batch -> batch.writer().forEach("PRAGMA max_page_count = 1", _ -> {}));

    Problem problem =
        api.send("POST", "jobs", "{name: refused, command: [" + "x".repeat(100_000) + "]}")
            .problem(507);

    assertThat(problem.type()).isEqualTo(Problem.STORE_UNWRITABLE);
    assertThat(api.submit("name: accepted")).isEqualTo("1");
    assertThat(agent.expect(ToAgent.Run.class).jobName()).isEqualTo("accepted");
  }

  @Test
  void aFullDiskLosesNothingAndTheServerRecoversByItself() throws Exception {
    assumeSqlite();
    Path disk = Files.createDirectory(temporary.resolve("disk"));
    assumeTrue(
        run("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk.toString()),
        "mounting a tmpfs needs root");
    try {
      data = disk.resolve("data");
      restart();
      fillAndFree(disk.resolve("ballast"));
    } finally {
      stop();
      run("umount", disk.toString());
    }
  }

  private void fillAndFree(Path ballast) throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("count: 2");
    AttemptId running = agent.expectRun();
    agent.write(running, LogPiece.Source.STDOUT, "output");
    assertThatThrownBy(() -> Files.write(ballast, new byte[8 << 20])).hasMessageContaining("space");

    assertThat(api.send("POST", "jobs", "command: [a]").problem(507).detail()).contains("room");
    api.send("DELETE", "jobs/1", "").problem(507);
    api.send("PUT", "queues?force", "queues: {default: {}, other: {}}").problem(507);
    agent.reportExit(running, 7, false);
    agent.expectNothing();
    api.send("POST", "jobs", "command: [a]").problem(507);
    agent.expectNothing();

    assertThat(api.jobIds("state=running,pending")).containsExactly("1");
    assertThat(api.get("jobs/1/logs").body()).isEqualTo("output");
    QueueStatus root = api.get("queues").as(QueueList.class).queues().getFirst();
    assertThat(List.of(root.running().tasks(), root.waiting().tasks())).containsExactly(1L, 1L);

    Files.delete(ballast);
    agent.awaitAcknowledged(running);
    assertThat(agent.expectRun().task()).isEqualTo(1);
    assertThat(api.submit("")).isEqualTo("2");
    crash();
    assertThat(api.jobIds("")).containsExactly("2", "1");
    assertThat(api.job("1").exitCode()).isEqualTo(7);
  }

  private static boolean run(String... command) throws IOException, InterruptedException {
    return new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor()
        == 0;
  }
}
