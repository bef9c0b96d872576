package dev.allot.agent;

import static dev.allot.agent.TestNode.AWAIT_GO;
import static dev.allot.agent.TestNode.LONG_GRACE;
import static dev.allot.agent.TestNode.eventually;
import static dev.allot.agent.TestNode.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StopTest extends SharedNodeTest {
  /** Tracing processes is hardest without them; {@link CgroupTest} has the other case. */
  @Override
  void configure(TestNode unstarted) {
    unstarted.usesCgroups = false;
  }

  @Test
  void theNoticeIsTheJobsSignal() throws IOException {
    List<String> command = List.of("sh", "-c", "trap 'exit 3' USR1; echo > trapped; " + AWAIT_GO);
    AttemptId attempt =
        node.run(new Launch(command, node.work.toString(), Map.of(), null, Signal.USR1, false));
    node.line("trapped");

    Exit exit = node.stop(attempt, LONG_GRACE);

    assertThat(exit.code()).isEqualTo(3);
    assertThat(exit.afterSignal()).isTrue();
  }

  @Test
  void aTaskThatIgnoresItsNoticeIsKilledWithItsChildrenWhereverTheyWent() throws IOException {
    AttemptId bystander = node.run(AWAIT_GO);
    AttemptId attempt =
        node.run(
            """
            trap '' TERM
            sleep 600 & echo $! > child
            setsid env -i sh -c 'echo $$ > moved; exec sleep 600' &
            (setsid sh -c 'echo $$ > daemon; exec sleep 600' &)
            wait
            """);
    List<Long> pids = List.of(node.pid("child"), node.pid("moved"), node.pid("daemon"));

    node.server.send(new ToAgent.Stop(attempt, LONG_GRACE));
    node.read(attempt, 0, false);
    assertThat(pids).allMatch(TestNode::isAlive);
    Exit exit = node.stop(attempt, 50);

    assertThat(exit.code()).isEqualTo(137);
    assertThat(exit.detail()).contains("grace");
    assertThat(pids).noneMatch(TestNode::isAlive);
    node.touch("go");
    assertThat(node.exit(bystander).code()).isZero();
  }

  @Test
  void aChildKeepsItsGraceWhenTheShellAboveItDiesOfTheNotice() throws IOException {
    AttemptId attempt =
        node.run("echo $$ > shell; (trap '' TERM; echo > deaf; " + AWAIT_GO + "echo saved) & wait");
    node.line("deaf");
    long shell = node.pid("shell");

    node.server.send(new ToAgent.Stop(attempt, LONG_GRACE));
    eventually(() -> !isAlive(shell));
    assertThat(node.read(attempt, 0, false).state()).isEqualTo(ToServer.LogState.CAUGHT_UP);
    node.touch("go");

    assertThat(node.exit(attempt).code()).isEqualTo(143);
    assertThat(node.log(attempt)).isEqualTo("saved\n");
  }

  @Test
  void whatALeaderLeavesBehindIsGoneBeforeItsExitIsReported() throws IOException {
    AttemptId attempt =
        node.run(
            """
            sleep 600 & echo $! > left
            setsid env -i sh -c 'echo $$ > disguised; exec sleep 600' > /dev/null 2>&1 &
            until [ -s disguised ]; do sleep 0.01; done
            exit 4
            """);

    Exit exit = node.exit(attempt);

    assertThat(exit.code()).isEqualTo(4);
    assertThat(exit.afterSignal()).isFalse();
    assertThat(List.of(node.pid("left"), node.pid("disguised"))).noneMatch(TestNode::isAlive);
  }

  @Test
  void anotherTasksDaemonIsLeftAlone() throws IOException {
    AttemptId older = node.run(AWAIT_GO);
    AttemptId owner = node.run("(setsid sleep 600 & echo $! > kept); echo > forked; sleep 600");
    node.line("forked");

    node.touch("go");
    node.exit(older);

    assertThat(isAlive(node.pid("kept"))).isTrue();
    node.stop(owner, 0);
    assertThat(isAlive(node.pid("kept"))).isFalse();
  }

  @Test
  void aTaskThatEndedFirstKeepsItsOwnOutcome() {
    AttemptId attempt = node.run("exit 0");
    Exit first = node.exit(attempt);

    assertThat(node.stop(attempt, 0)).isEqualTo(first).matches(exit -> !exit.afterSignal());
  }

  @Test
  void anAttemptStoppedBeforeItsLaunchIsNeverLaunched() {
    AttemptId attempt = node.nextAttempt();
    Exit exit = node.stop(attempt, LONG_GRACE);

    assertThat(exit.code()).isNull();
    assertThat(exit.afterSignal()).isTrue();
    assertThat(node.exit(node.run(attempt, node.shell("touch ran")))).isEqualTo(exit);
    assertThat(node.work.resolve("ran")).doesNotExist();
  }

  @Test
  void checkpointsAreLimitedButTheLastComesBeforeTheExit() throws IOException {
    long began = System.nanoTime();
    AttemptId attempt =
        node.run(
            """
            trap 'sleep 0.05; touch "$ALLOT_CHECKPOINT_FILE"; exit' TERM
            while :; do touch "$ALLOT_CHECKPOINT_FILE"; done
            """);
    node.server.take(ToServer.Checkpointed.class);

    node.stop(attempt, LONG_GRACE);

    var file = node.data.resolve("checkpoints/" + attempt.job() + ".0.1");
    long savedAt = ((FileTime) Files.getAttribute(file, "unix:ctime")).toMillis();
    assertThat(node.server.untaken())
        .filteredOn(ToServer.Checkpointed.class::isInstance)
        .endsWith(new ToServer.Checkpointed(attempt, savedAt))
        .hasSizeLessThan(3 + (int) ((System.nanoTime() - began) / 1_000_000_000));
  }
}
