package dev.allot.agent;

import static dev.allot.agent.TestNode.eventually;
import static dev.allot.api.agent.Operation.Type.CREATE;
import static dev.allot.api.agent.Operation.Type.DESTROY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.linux.LoopDevice;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.storage.Operator;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Volumes as tasks see them. */
class VolumeTest {
  private TestNode node;
  private Operator operator;

  @BeforeEach
  void makeNode(@TempDir Path directory) throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
    node = new TestNode(directory);
    operator =
        new Operator(
            ProviderState.LOCAL,
            message -> node.server.send(message),
            () ->
                node.server.take(
                    ToServer.class,
                    it ->
                        it instanceof ToServer.Provider || it instanceof ToServer.OperationEnded));
  }

  @AfterEach
  void nothingStaysAttached() throws IOException {
    node.close();
    eventually(() -> loopDevices() == 0);
    assertThat(KernelFile.read("/proc/self/mountinfo"))
        .doesNotContain(node.data.toString(), PrivateMount.ROOT.toString());
  }

  @Test
  void dataOutlivesTasksAndTheirCleaningUntilItIsDestroyed() throws IOException {
    start();
    ToAgent.Mount volume = operator.create("a", Form.FILESYSTEM, "out/ckpt");

    assertThat(log("echo saved > out/ckpt/state && rm -rf $PWD", volume)).isEmpty();
    assertThat(log("ls out/ckpt/; cat out/ckpt/state", volume)).isEqualTo("state\nsaved\n");
    assertThat(node.data.resolve("scratch")).isEmptyDirectory();

    operator.finish("a", DESTROY);
    assertThat(log("true", volume)).contains("has no volume for out/ckpt");
    operator.finish("a", CREATE);
    assertThat(log("ls -A out/ckpt/", volume)).isEmpty();
  }

  @Test
  void nothingOfTheUsersIsReplaced() throws IOException {
    start();
    ToAgent.Mount volume = operator.create("a", Form.FILESYSTEM, "ckpt");
    Path own = Files.writeString(node.work.resolve("ckpt"), "mine");

    assertThat(node.log(run(node.shell("true"), volume))).contains(own + " is taken");
    assertThat(own).hasContent("mine");
    assertThat(node.work.toFile().list()).containsExactly("ckpt");
  }

  @Test
  void sizesAreEnforcedAndABlockVolumeIsADevice() throws IOException {
    assumeLoopDevices();
    start();
    ToAgent.Mount files = operator.create("a", Form.FILESYSTEM, "files");
    ToAgent.Mount raw = operator.create("b", Form.BLOCK, "raw");

    assertThat(log("head -c 9M /dev/zero > files/big", files)).contains("No space left");
    assertThat(log("test -b raw && echo saved > raw && wc -c < raw", raw, files))
        .isEqualTo(Operator.BYTES + "\n");
    assertThat(log("head -n 1 raw", raw)).isEqualTo("saved\n");
  }

  @Test
  void tasksInOneDirectoryEachSeeTheirOwnAndLeaveNothing() throws IOException {
    assumeLoopDevices();
    start();
    ToAgent.Mount first = operator.create("a", Form.FILESYSTEM, "out/ckpt");
    ToAgent.Mount second = operator.create("b", Form.FILESYSTEM, "out/ckpt");
    String script =
        "echo %1$s > out/ckpt/who; echo > %1$s; " + TestNode.AWAIT_GO + "cat out/ckpt/who";

    AttemptId one = run(node.shell(script.formatted("one")), first);
    AttemptId two = run(node.shell(script.formatted("two")), second);
    node.line("one");
    node.line("two");
    assertThat(node.log(run(node.shell("cat out/ckpt/who"), first))).isEqualTo("one\n");
    assertThat(loopDevices()).isEqualTo(2);
    assertThat(node.work.resolve("out/ckpt/who")).as("from outside the tasks").doesNotExist();
    node.touch("go");

    assertThat(node.log(one) + node.log(two)).isEqualTo("one\ntwo\n");
    assertThat(node.work.toFile().list()).containsExactlyInAnyOrder("one", "two", "go");
  }

  @Test
  void anotherAccountCanWriteToItsVolumes() throws IOException {
    assumeLoopDevices();
    start();
    List<ToAgent.Mount> mounts =
        List.of(
            operator.create("a", Form.FILESYSTEM, "v"), operator.create("b", Form.BLOCK, "raw"));
    AttemptId attempt = node.nextAttempt();
    var guest = new ToAgent.Grant("nobody", false, TestNode.SMALL.resources(), false, List.of());
    Launch launch = Launch.of(List.of("sh", "-c", "echo > raw && echo > v/f && stat -c %U v/f"));

    node.server.send(
        new ToAgent.Run(attempt, "name", "q", 1, false, 0, guest, launch, null, mounts));

    assertThat(node.log(attempt)).isEqualTo("nobody\n");
  }

  @Test
  void aKilledAgentOrSupervisorLosesAndLeavesNothing() throws IOException {
    node.startProcess();
    operator.awaitState(ProviderState::ready);
    ToAgent.Mount volume = operator.create("a", Form.FILESYSTEM, "v");
    AttemptId attempt = run(node.shell("echo saved > v/state; echo > ready; sleep 600"), volume);
    node.line("ready");

    node.stopAgent();
    start();
    assertThat(operator.apply(Operator.operation(DESTROY, "a")).message()).contains("is using");
    node.supervisors().forEach(ProcessHandle::destroyForcibly);
    node.exit(attempt);

    assertThat(node.work.toFile().list()).containsExactlyInAnyOrder("ready", "agent.log");
    assertThat(log("cat v/state", volume)).isEqualTo("saved\n");
    operator.destroy("a", Form.FILESYSTEM);
  }

  @Test
  void anAgentThatCannotMountUsesDirectoriesAndSaysSo() throws IOException {
    assumeTrue(
        PrivateMount.arePossible(), "the other tests show this where nothing can be mounted");
    node.startProcess("setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin");
    operator.awaitState(ProviderState::ready);
    ToAgent.Mount volume = operator.create("a", Form.FILESYSTEM, "v");

    assertThat(log("echo saved > v/state && rm -rf $PWD", volume)).isEmpty();

    assertThat(node.data.resolve("storage/local/disks/a/data/state")).hasContent("saved");
    assertThat(node.work.resolve("agent.log")).content().contains("is not enforced");
  }

  private void start() throws IOException {
    node.server.discard(ToServer.Provider.class);
    node.start();
    operator.awaitState(ProviderState::ready);
  }

  /** Runs in a scratch directory. */
  private String log(String script, ToAgent.Mount... mounts) {
    AttemptId attempt = run(Launch.of(List.of("sh", "-c", script)), mounts);
    node.exit(attempt);
    return node.log(attempt);
  }

  private AttemptId run(Launch launch, ToAgent.Mount... mounts) {
    AttemptId attempt = node.nextAttempt();
    node.server.send(
        new ToAgent.Run(
            attempt, "name", "q", 1, false, 0, TestNode.SMALL, launch, null, List.of(mounts)));
    return attempt;
  }

  private long loopDevices() {
    return Stream.of(new File("/sys/block").listFiles())
        .filter(it -> KernelFile.read(it + "/loop/backing_file").contains(node.data.toString()))
        .count();
  }

  private static void assumeLoopDevices() {
    assumeTrue(
        PrivateMount.arePossible() && LoopDevice.areAvailable(), "needs root and loop devices");
  }
}
