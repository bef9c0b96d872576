package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LogTest extends SharedNodeTest {
  @Test
  void anAttachedReaderGetsEveryByteOnItsOwnStreamFarPastTheCap() throws IOException {
    byte[] noise = new byte[30 << 20];
    new Random(1).nextBytes(noise);
    Files.write(node.work.resolve("noise"), noise);
    List<String> command = List.of("sh", "-c", "printf 'a\\377' >&2; cat noise; printf b >&2");
    AttemptId attempt =
        node.run(new Launch(command, node.work.toString(), Map.of(), null, Signal.TERM, true));
    var lastThatFits = node.data.resolve("logs/" + attempt.job() + ".0.1.tail/3");
    TestNode.eventually(() -> lastThatFits.toFile().length() >= 4 << 20);

    var stdout = new ByteArrayOutputStream();
    var others = new ByteArrayOutputStream();
    node.follow(
        attempt,
        it -> (it.source() == LogPiece.Source.STDOUT ? stdout : others).writeBytes(it.bytes()));

    assertThat(others.toByteArray()).containsExactly('a', 0xff, 'b');
    assertThat(Arrays.mismatch(stdout.toByteArray(), noise)).isEqualTo(-1);
  }

  @Test
  void aLongLogKeepsItsHeadAndTailAndMarksTheGap() {
    AttemptId attempt = node.run("echo first; head -c 50000000 /dev/zero; echo last");
    node.exit(attempt);

    String log = node.log(attempt);

    assertThat(log.length()).isBetween(12_000_000, 17 << 20);
    assertThat(log.replace("\0", "")).matches("first\n\nallot: output is left out .*\nlast\n");
  }

  @Test
  void aFollowerMayComeBeforeTheLaunchAndIsWokenByOutput() throws IOException {
    AttemptId attempt = node.nextAttempt();
    node.server.send(new ToAgent.ReadLog(-1, attempt, 0, true));
    node.run(attempt, node.shell("printf one; " + TestNode.AWAIT_GO + "printf two"));

    var first = node.server.take(ToServer.LogChunk.class);
    node.touch("go");
    var second = node.read(attempt, first.next(), true);

    assertThat(first.state()).isEqualTo(ToServer.LogState.CAUGHT_UP);
    assertThat(first.pieces().getFirst().bytes()).asString(UTF_8).isEqualTo("one");
    assertThat(second.pieces().getFirst().bytes()).asString(UTF_8).isEqualTo("two");
  }

  @Test
  void anEmptyLogIsToldFromAMissingOne() {
    AttemptId silent = node.run("true");
    node.exit(silent);
    node.server.send(new ToAgent.Acknowledged(silent));

    assertThat(node.read(silent, 0, true).state()).isEqualTo(ToServer.LogState.ENDED);
    assertThat(node.read(node.nextAttempt(), 0, false).state()).isEqualTo(ToServer.LogState.GONE);
  }

  @Test
  void anOutputFileKeepsEarlierAttempts() {
    List<String> command = List.of("sh", "-c", "echo out $ALLOT_ATTEMPT; echo err >&2");
    var launch =
        new Launch(command, node.work.toString(), Map.of(), "{job}-{task}", Signal.TERM, false);

    node.exit(node.run(new AttemptId(900, 5, 1), launch));
    String log = node.log(node.run(new AttemptId(900, 5, 2), launch));

    assertThat(node.work.resolve("900-5")).hasContent("out 1\nerr\nout 2\nerr\n");
    assertThat(log).isEqualTo("allot: the output is in %s/900-5\n", node.work);
  }
}
