package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.linux.Account;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GpuTest extends SharedNodeTest {
  private static final String THREE =
      """
      echo '0, GPU-aa-0, NVIDIA H100 80GB HBM3, 00000000:F1:00.0'
      echo '1, GPU-bb-1, NVIDIA H100 80GB HBM3, 00000000:F2:00.0'
      echo '2, GPU-cc-2, NVIDIA H100 80GB HBM3, 00000000:F3:00.0'
      """;

  @Override
  void configure(TestNode unstarted) throws IOException {
    unstarted.gpus = Gpus.discover(program(THREE), null).declared(2);
  }

  @Test
  void discoveryFindsTheModelAndKeepsToTheAgentsOwnDevices() throws IOException {
    Gpus narrowed = Gpus.discover(program(THREE), "1,GPU-cc");

    assertThat(narrowed.model()).contains("NVIDIA-H100-80GB-HBM3");
    assertThat(narrowed.visible(List.of(0), true)).isEqualTo("GPU-bb-1");
    assertThat(narrowed.denied(List.of(0))).containsExactly(0, 2);
    assertThatThrownBy(() -> narrowed.declared(3)).hasMessageContaining("finds 2");
  }

  @Test
  void withoutTheProgramDevicesAreDeclaredAndABrokenOneIsNamed() throws IOException {
    Gpus declared = Gpus.discover(node.work + "/absent", null).declared(4);

    assertThat(declared.visible(List.of(1, 3), false)).isEqualTo("1,3");
    assertThat(declared.model()).isEmpty();
    assertThatThrownBy(() -> Gpus.discover(program("echo no driver; exit 9"), null))
        .hasMessage("nvidia-smi failed: no driver");
    assertThatThrownBy(() -> Gpus.discover(program("echo what"), null))
        .hasMessageContaining("unknown line");
  }

  @Test
  void theAgentSetsTheVisibleDevicesWhateverTheJobSays() {
    String script = "echo \"[${CUDA_VISIBLE_DEVICES-unset}]\"";

    assertThat(node.log(run(List.of(), script))).isEqualTo("[]\n");
    assertThat(node.log(run(List.of(1), script))).isEqualTo("[GPU-bb-1]\n");
    assertThat(node.log(run(List.of(0, 1), script))).isEqualTo("[GPU-aa-0,GPU-bb-1]\n");
    assertThat(node.exit(run(List.of(2), script)).detail()).contains("no longer on the node");
  }

  /** Making a device's file takes the same permission as opening it, and needs no driver. */
  @Test
  void aRootAgentDeniesTheOtherDevices() {
    assumeTrue(
        Account.isRoot() && hello.isolation() != Isolation.WATCHED, "needs root and cgroups");
    assumeFalse(Files.exists(Path.of("/proc/driver/nvidia")), "the driver numbers its own devices");
    String script =
        "for n in 0 1 2 255; do mknod $ALLOT_JOB_ID.$n c 195 $n 2> /dev/null && echo $n; done";
    String withNone = node.log(run(List.of(), script));
    assumeFalse(withNone.isEmpty(), "needs the right to make device files");

    assertThat(withNone).isEqualTo("255\n");
    assertThat(node.log(run(List.of(1), script))).isEqualTo("1\n255\n");
  }

  private AttemptId run(List<Integer> gpus, String script) {
    var grant = new ToAgent.Grant(TaskTerms.owner(), true, TestNode.size(100, 64), false, gpus);
    List<String> command = List.of("sh", "-c", script);
    var wish = Map.of(Gpus.VISIBLE, "0,1,2");
    return node.run(
        node.nextAttempt(),
        grant,
        new Launch(command, node.work.toString(), wish, null, Signal.TERM, false));
  }

  private String program(String script) throws IOException {
    Path file = Files.createTempFile(node.work, "nvidia-smi", "");
    Files.writeString(file, "#!/bin/sh\n" + script);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
        .toString();
  }
}
