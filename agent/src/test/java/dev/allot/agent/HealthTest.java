package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HealthTest {
  @TempDir Path directory;

  @Test
  void aCommandFailsByItsCodeOrItsTimeAndLeavesNoProcess() throws IOException {
    Path pid = directory.resolve("pid");

    assertThat(faultOf("echo fine", 60_000)).isNull();
    assertThat(faultOf("seq 100000; echo the disk is gone >&2; exit 3", 60_000))
        .isEqualTo("the health command failed with code 3: the disk is gone");
    assertThat(faultOf("sleep 600 & echo $! > '" + pid + "'; wait", 500))
        .isEqualTo("the health command did not end in 500ms");
    if (Files.exists(pid) && Files.size(pid) > 0) {
      long sleeper = Long.parseLong(Files.readString(pid).strip());
      TestNode.eventually(() -> !TestNode.isAlive(sleeper));
    }
  }

  @Test
  void aGpuThatWasFoundAndIsGoneIsNamed() throws IOException {
    Path program = directory.resolve("nvidia-smi");
    String one = "#!/bin/sh\necho '0, GPU-aa, L4, 00000000:F1:00.0'\n";
    Files.writeString(program, one + "echo '1, GPU-bb, L4, 00000000:F2:00.0'");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    Gpus gpus = Gpus.discover(program.toString(), null);
    assertThat(gpus.fault()).isEmpty();

    Files.writeString(program, one);
    assertThat(gpus.fault()).contains("GPU 1 (GPU-bb) is missing");
    assertThat(gpus.declared(1).fault()).isEmpty();
    Files.writeString(program, "#!/bin/sh\necho no driver; exit 9");
    assertThat(gpus.fault().orElseThrow()).contains("no driver");
  }

  @Test
  void onlyTheNodesOwnFaultsMakeItUnfit() throws IOException {
    try (TestNode node = new TestNode(directory)) {
      node.start();
      for (int i = 0; i < 4; i++) {
        assertThat(node.exit(node.run(Launch.of(List.of("no-such-program")))).code())
            .isEqualTo(127);
        Launch nowhere =
            new Launch(List.of("true"), "/no/such", Map.of(), null, Signal.TERM, false);
        assertThat(node.exit(node.run(nowhere)).code()).isEqualTo(126);
      }
      assertThat(node.server.untaken()).noneMatch(ToServer.Unfit.class::isInstance);

      for (int i = 0; i < 3; i++) {
        AttemptId attempt = node.nextAttempt();
        Files.createFile(node.data.resolve("scratch/" + attempt.job() + ".0.1"));
        Exit exit = node.exit(node.run(attempt, Launch.of(List.of("true"))));
        assertThat(exit.code()).as("it is lost, and costs no retry").isNull();
      }
      assertThat(node.server.take(ToServer.Unfit.class).reason())
          .startsWith("3 launches in a row failed: cannot make the scratch directory");
    }
  }

  @Test
  void anUnfitNodeSaysSoAsItJoinsAndARefusedOneStopsWhatWasReplaced() throws IOException {
    try (TestNode node = new TestNode(directory)) {
      node.health = new HealthChecks("echo hot; false", 50, 60_000);
      assertThat(node.start().fault()).endsWith("hot");
      assertThat(node.server.take(ToServer.Unfit.class).reason()).endsWith("hot");
      AttemptId attempt = node.nextAttempt();
      Launch launch = node.shell("echo $$ > pid; exec sleep 600");
      node.server.send(
          new ToAgent.Run(
              attempt, "web", "q", 1, true, 0, TestNode.SMALL, launch, null, List.of()));
      assertThat(node.server.take(ToServer.Health.class))
          .isEqualTo(new ToServer.Health(attempt, true));
      long pid = node.pid("pid");

      node.server.greeting = new ToAgent.Refused("the name is taken", 1, List.of(attempt));
      node.server.hangUp();
      TestNode.eventually(() -> !TestNode.isAlive(pid));
    }
  }

  private static String faultOf(String command, long timeoutMillis) {
    Health health = new Health(new HealthChecks(command, 600_000, timeoutMillis), Gpus.NONE);
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Thread.startVirtualThread(() -> health.watch(closed, _ -> {}));
    health.awaitFirstCheck();
    closed.complete(null);
    return health.fault();
  }
}
