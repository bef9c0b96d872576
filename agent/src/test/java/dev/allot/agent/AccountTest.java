package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.linux.Account;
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
import org.junit.jupiter.api.Test;

class AccountTest extends SharedNodeTest {
  private static final String GUEST = "nobody";

  @Override
  void configure(TestNode unstarted) throws IOException {
    allow(unstarted.work.getParent(), "rwx--x--x");
    allow(unstarted.work, "rwxrwxrwx");
  }

  @Test
  void aTaskHasItsSubmittersIdsAndGroupsAndNoPowers() throws IOException {
    assumeRoot();
    String script = "id; id $USER; grep -E '^(Uid|CapPrm|CapEff)' /proc/self/status > /dev/stdout";

    List<String> lines = node.log(run(GUEST, node.shell(script))).lines().toList();

    int uid = Account.find(GUEST).uid();
    assertThat(lines.get(0)).contains("(nobody)").isEqualTo(lines.get(1));
    assertThat(lines.get(2)).isEqualTo("Uid:" + ("\t" + uid).repeat(4));
    assertThat(lines.subList(3, 5)).allMatch(line -> line.matches("Cap...:\t0+"));
    assertThat(node.log(node.run("id -u"))).as("the next task is not affected").isEqualTo("0\n");
  }

  @Test
  void itsScratchDirectoryAndCheckpointFileWorkAndTheAgentsDataIsClosed() {
    assumeRoot();
    String script = "touch $PWD/result $ALLOT_CHECKPOINT_FILE && ! ls " + node.data;

    AttemptId attempt = run(GUEST, Launch.of(List.of("sh", "-c", script)));

    assertThat(node.exit(attempt).code()).isZero();
    assertThat(node.server.take(ToServer.Checkpointed.class).attempt()).isEqualTo(attempt);
  }

  @Test
  void itsDirectoryOutputAndProgramAreOpenedWithItsOwnRights() throws IOException {
    assumeRoot();
    Path closed = allow(Files.createDirectory(node.work.resolve("closed")), "rwxrwx---");
    Path roots = allow(Files.writeString(node.work.resolve("roots"), "exit 0\n"), "rwxrwx---");

    assertRefused(run(GUEST, launch("true", closed, null)), "cannot enter the directory");
    assertRefused(run(GUEST, launch("true", node.work, "roots")), "cannot open the output file");
    assertRefused(run(GUEST, launch("./roots", node.work, null)), "Permission denied");
    AttemptId allowed = run(GUEST, launch("true", node.work, "own"));

    assertThat(node.log(allowed)).contains("the output is in");
    assertThat(Files.getOwner(node.work.resolve("own")).getName()).isEqualTo(GUEST);
    assertThat(roots).hasContent("exit 0");
  }

  @Test
  void anAccountThatTheAgentCannotTakeOnIsAClearFailure() {
    assertThat(hello.node().onlyUser()).isEqualTo(Account.isRoot() ? null : TaskTerms.owner());
    assertRefused(
        run("no-such-user", node.shell("touch ran")),
        Account.isRoot() ? "the node has no such account" : "the node's agent is not root");
    assertThat(node.work.resolve("ran")).doesNotExist();
  }

  private AttemptId run(String user, Launch launch) {
    var grant = new ToAgent.Grant(user, false, TestNode.size(100, 64), false, List.of());
    return node.run(node.nextAttempt(), grant, launch);
  }

  private void assertRefused(AttemptId attempt, String reason) {
    Exit exit = node.exit(attempt);

    assertThat(exit.detail()).contains(reason);
    assertThat(exit.code()).isEqualTo(126);
  }

  private static Launch launch(String program, Path directory, String output) {
    return new Launch(List.of(program), directory.toString(), Map.of(), output, Signal.TERM, false);
  }

  private static Path allow(Path path, String mode) throws IOException {
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private static void assumeRoot() {
    assumeTrue(Account.isRoot(), "needs root");
  }
}
