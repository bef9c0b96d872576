package dev.allot.agent;

import static dev.allot.agent.TestNode.AWAIT_GO;
import static dev.allot.agent.TestNode.eventually;
import static dev.allot.agent.TestNode.isAlive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
  private TestNode node;

  @BeforeEach
  void makeNode(@TempDir Path directory) throws IOException {
    node = new TestNode(directory);
  }

  @AfterEach
  void closeNode() throws IOException {
    node.close();
  }

  @Test
  void tasksRunEndAndAreKilledWhileTheAgentIsDead() throws IOException {
    String identity = node.startProcess().identity();
    AttemptId runner = node.run("echo $$ > runner; exec sleep 600");
    AttemptId ender =
        node.run("echo $$ > ender; " + AWAIT_GO + "echo bye; touch $ALLOT_CHECKPOINT_FILE; exit 7");
    AttemptId deaf = node.run("trap '' TERM; sleep 600 & echo $! > child; wait");
    long child = node.pid("child");
    node.server.send(new ToAgent.Stop(deaf, 500));
    node.read(deaf, 0, false);

    node.stopAgent();
    node.touch("go");
    eventually(() -> !isAlive(child) && !isAlive(node.pid("ender")));
    ToServer.Hello hello = node.start();

    assertThat(hello.identity()).isEqualTo(identity);
    assertThat(hello.attempts()).containsExactly(runner, ender, deaf);
    assertThat(node.exit(ender).code()).isEqualTo(7);
    assertThat(node.server.take(ToServer.Checkpointed.class).attempt()).isEqualTo(ender);
    assertThat(node.log(ender)).isEqualTo("bye\n");
    assertThat(node.exit(deaf).code()).isEqualTo(137);
    assertThat(isAlive(node.pid("runner"))).isTrue();
    assertThat(node.stop(runner, TestNode.LONG_GRACE).code()).isEqualTo(143);
  }

  @Test
  void killsInTheMiddleOfLaunchesRunNothingTwice() throws IOException {
    List<AttemptId> attempts = Stream.generate(node::nextAttempt).limit(150).toList();
    Launch launch = node.shell("echo $ALLOT_JOB_ID >> ran");
    for (int round = 1; round <= 2; round++) {
      node.startProcess();
      attempts.subList(0, 60 * round).forEach(attempt -> node.run(attempt, launch));
      node.exit(attempts.get(60 * round - 55));
      node.stopAgent();
    }

    node.start();
    attempts.forEach(attempt -> node.run(attempt, launch));

    assertThat(attempts).allMatch(attempt -> node.exit(attempt).code() == 0);
    assertThat(node.line("ran").lines()).hasSize(150).doesNotHaveDuplicates();
  }

  @Test
  void theSupervisorLeavesWithItsLastTaskAndTheExitIsKeptUntilAcknowledged() throws IOException {
    node.start();
    AttemptId attempt = node.run("echo > started; " + AWAIT_GO + "exit 9");
    node.line("started");
    node.stopAgent();
    assertThat(node.supervisors()).hasSize(1);

    node.touch("go");
    eventually(() -> node.supervisors().isEmpty());
    node.start();
    assertThat(node.exit(attempt).code()).isEqualTo(9);

    node.server.send(new ToAgent.Acknowledged(attempt));
    node.read(attempt, 0, false);
    node.server.hangUp();
    assertThat(node.server.take(ToServer.Hello.class).attempts()).isEmpty();
  }

  @Test
  void theTasksOfAKilledSupervisorAreGoneBeforeTheyAreReportedLost() throws IOException {
    node.start();
    AttemptId attempt =
        node.run("(setsid sleep 600 & echo $! > daemon); echo $$ > leader; exec env -i sleep 600");
    List<Long> pids = List.of(node.pid("daemon"), node.pid("leader"));
    node.read(attempt, 0, false);

    node.supervisors().forEach(ProcessHandle::destroyForcibly);
    Exit exit = node.exit(attempt);

    assertThat(pids).noneMatch(TestNode::isAlive);
    assertThat(exit.code()).isNull();
    assertThat(exit.detail()).contains("supervisor");
    assertThat(node.exit(node.run("exit 2")).code()).isEqualTo(2);
  }

  @Test
  void deletingTheJournalKillsTheTasks() throws IOException {
    node.start();
    node.run("echo $$ > task; exec sleep 600");
    long task = node.pid("task");
    node.stopAgent();

    Files.delete(node.data.resolve("journal"));

    eventually(() -> !isAlive(task) && node.supervisors().isEmpty());
  }

  @Test
  void inTheCLocaleTextSurvivesAndSecretsStayWithTheAgent() throws IOException {
    node.startProcess();
    node.exit(node.run("mkdir 日本"));
    List<String> command = List.of("sh", "-c", "echo \"$0 $CAFE $ALLOT_TOKEN.\"; pwd -P", "ü😀");
    String directory = node.work + "/日本";

    node.exit(
        node.run(new Launch(command, directory, Map.of("CAFE", "é"), "ø", Signal.TERM, false)));

    assertThat(node.log(node.run("cat 日本/ø; rm -r 日本"))).isEqualTo("ü😀 é .\n%s\n", directory);
  }

  @Test
  void aFullDiskBlocksNoTaskLosesNoExitAndLaunchesNothingUnrecorded() throws Exception {
    assumeTrue(Mounts.arePossible(), "needs a mount namespace");
    Files.createDirectory(node.data);
    node.startProcess(Mounts.wrapper("mount -t tmpfs -o size=2m none " + node.data));
    Path filler = Path.of("/proc/" + node.agentPid() + "/root" + node.data, "filler");
    try {
      AttemptId noisy =
          node.run(
              "cat /dev/zero > %s/filler; head -c 999999 /dev/zero; exit 5".formatted(node.data));
      Exit exit = node.exit(noisy);
      assertThat(exit.code()).isEqualTo(5);
      assertThat(exit.detail()).contains("No space left");

      // More than fit in the page that the journal already has.
      Launch launch = node.shell("echo $ALLOT_JOB_ID >> ran");
      List<AttemptId> waiting = Stream.generate(() -> node.run(launch)).limit(80).toList();
      node.read(noisy, 0, false);
      assertThat(node.read(waiting.getLast(), 0, false).state())
          .isEqualTo(ToServer.LogState.CAUGHT_UP);

      Files.delete(filler);
      assertThat(waiting).allMatch(attempt -> node.exit(attempt).code() == 0);
      assertThat(node.line("ran").lines()).hasSize(80);
    } finally {
      Files.delete(filler.resolveSibling("journal"));
    }
  }
}
