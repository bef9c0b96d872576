package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchTest extends SharedNodeTest {
  @Test
  void exitCodesAreTrue() {
    Exit exit = node.exit(node.run("exit 7"));

    assertThat(exit).isEqualTo(new Exit(7, false, exit.endedAt(), ""));
    assertThat(node.exit(node.run("kill -USR1 $$")).code()).isEqualTo(138);
  }

  @Test
  void aTaskKnowsWhoItIs() {
    var stale = Map.of("ALLOT_JOB_ID", "1", "ALLOT_GANG_RANK", "1", "MINE", "a=b");
    var launch = new Launch(List.of("env"), null, stale, null, Signal.TERM, false);

    String log = node.log(node.run(new AttemptId(9000, 3, 2), launch));

    assertThat(log.lines())
        .contains("ALLOT_JOB_ID=9000", "ALLOT_TASK_INDEX=3", "ALLOT_ATTEMPT=2", "MINE=a=b")
        .contains("ALLOT_NODE=a", "PWD=" + node.data.resolve("scratch/9000.3.2"))
        .doesNotContain("ALLOT_JOB_ID=1", "ALLOT_GANG_RANK=1");
  }

  @Test
  void aTaskInheritsNothing() {
    String status = node.log(node.run(Launch.of(List.of("cat", "/proc/self/status"))));
    String descriptors = node.log(node.run("ls /proc/$$/fd; readlink /proc/$$/fd/0"));
    String ids = node.log(node.run("cut -d' ' -f1,5,6 /proc/$$/stat"));

    assertThat(status).containsPattern("SigBlk:\t0+\n").containsPattern("SigIgn:\t0+\n");
    assertThat(descriptors.lines()).containsExactly("0", "1", "2", "/dev/null");
    assertThat(ids).as("it leads its group and session").matches("(\\d+) \\1 \\1\n");
  }

  @Test
  void theProgramIsFoundOnTheTasksPathAndNeedsNoInterpreterLine() throws IOException {
    Files.createDirectories(node.work.resolve("first/tool"));
    script("second/tool", "echo \"found $1\"", "rwx------");
    var path = Map.of("PATH", "/nowhere:first:second");
    var launch =
        new Launch(List.of("tool", "a b"), node.work.toString(), path, null, Signal.TERM, false);

    assertThat(node.log(node.run(launch))).isEqualTo("found a b\n");
  }

  @Test
  void aLaunchFailureSaysWhyInItsExitAndItsLog() throws IOException {
    String plain = script("plain", "true", "rw-------").toString();
    String windows = script("windows", "#!/bin/sh\r\ntrue\r\n", "rwx------").toString();

    assertFails(Launch.of(List.of("no-such-tool")), 127, "no-such-tool: not found");
    assertFails(Launch.of(List.of("./absent")), 127, "No such file");
    assertFails(Launch.of(List.of(windows)), 127, "interpreter");
    assertFails(Launch.of(List.of(plain)), 126, "Permission denied");
    assertFails(Launch.of(List.of("/tmp")), 126, "Is a directory");
    assertFails(Launch.of(List.of("true", "x".repeat(900_000))), 126, "too long");
    assertFails(
        new Launch(List.of("true"), "/absent", Map.of(), null, Signal.TERM, false),
        126,
        "cannot enter the directory /absent");
    assertFails(
        new Launch(List.of("true"), null, Map.of(), "/absent/out", Signal.TERM, false),
        126,
        "cannot open the output file /absent/out");
  }

  @Test
  void aRepeatedRunLaunchesNothingEvenAfterTheAcknowledgement() throws IOException {
    Launch launch = node.shell("echo ran >> once; " + TestNode.AWAIT_GO);
    AttemptId attempt = node.run(node.run(launch), launch);
    node.line("once");
    node.run(attempt, launch);
    node.read(attempt, 0, false);
    node.touch("go");
    assertThat(node.exit(attempt).code()).isZero();

    assertThat(node.exit(node.run(attempt, launch)).code()).isZero();
    node.server.send(new ToAgent.Acknowledged(attempt));
    assertThat(node.exit(node.run(attempt, launch)).detail()).contains("not run again");
    assertThat(node.line("once")).isEqualTo("ran");
  }

  @Test
  void onlyAScratchDirectoryWithFilesInItIsKept() {
    AttemptId tidy = node.run(Launch.of(List.of("true")));
    AttemptId messy = node.run(Launch.of(List.of("touch", "result")));
    node.exit(tidy);
    node.exit(messy);

    assertThat(node.data.resolve("scratch/" + tidy.job() + ".0.1")).doesNotExist();
    assertThat(node.data.resolve("scratch/" + messy.job() + ".0.1/result")).exists();
  }

  @Test
  void anOperatorMayRemoveTheDirectoriesThatFillUp() {
    node.exit(node.run("cd " + node.data + " && rm -r logs scratch checkpoints"));

    AttemptId attempt =
        node.run(Launch.of(List.of("sh", "-c", "touch $ALLOT_CHECKPOINT_FILE; exec sleep 600")));

    assertThat(node.server.take(ToServer.Checkpointed.class).attempt()).isEqualTo(attempt);
    assertThat(node.stop(attempt, TestNode.LONG_GRACE).code()).isEqualTo(143);
  }

  @Test
  void manyTasksAtOnceEachGetTheirOwnCode() {
    List<AttemptId> attempts =
        Stream.generate(() -> node.run("exit $((ALLOT_JOB_ID % 100))")).limit(300).toList();

    assertThat(attempts).allMatch(it -> node.exit(it).code() == it.job() % 100);
  }

  @Test
  void gangsLearnTheirPlacesAndGetFreePortsOfTheirOwn() throws IOException {
    AttemptId leader = member(node.nextAttempt(), null);
    int port = port(leader);
    AttemptId rival = member(node.nextAttempt(), null);
    AttemptId last = member(new AttemptId(leader.job(), 2, 1), port);

    assertThat(port(rival)).isNotEqualTo(port);
    new ServerSocket(port).close();
    assertThat(node.log(leader)).isEqualTo("0 3 0 2 h1 %d h1,h2,h1\n", port);
    assertThat(node.log(last)).isEqualTo("2 3 1 2 h1 %d h1,h2,h1\n", port);
  }

  private int port(AttemptId leader) {
    return node.server.take(ToServer.MasterPort.class, it -> it.attempt().equals(leader)).port();
  }

  private AttemptId member(AttemptId attempt, Integer port) {
    var gang = new ToAgent.Gang(List.of("a", "b", "a"), List.of("h1", "h2", "h1"), port);
    Launch launch =
        node.shell(
            "echo $RANK $WORLD_SIZE $LOCAL_RANK $LOCAL_WORLD_SIZE $MASTER_ADDR $MASTER_PORT"
                + " $ALLOT_GANG_ADDRESSES");
    node.server.send(
        new ToAgent.Run(
            attempt, "name", "queue", 3, false, 0, TestNode.SMALL, launch, gang, List.of()));
    return attempt;
  }

  private void assertFails(Launch launch, int code, String reason) {
    AttemptId attempt = node.run(launch);
    Exit exit = node.exit(attempt);

    assertThat(exit.detail()).contains(reason);
    assertThat(exit.code()).as(reason).isEqualTo(code);
    assertThat(node.log(attempt)).isEqualTo("allot: " + exit.detail() + "\n");
  }

  private Path script(String name, String text, String mode) throws IOException {
    Path file = node.work.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString(mode));
  }
}
