package dev.allot.agent.storage;

import static dev.allot.agent.storage.Operator.BYTES;
import static dev.allot.agent.storage.Operator.assertFinished;
import static dev.allot.agent.storage.Operator.operation;
import static dev.allot.api.agent.Operation.Type.CREATE;
import static dev.allot.api.agent.Operation.Type.CREATE_VOLUME;
import static dev.allot.api.agent.Operation.Type.DESTROY;
import static dev.allot.api.agent.Operation.Type.RESERVE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.allot.agent.storage.csi.CsiConfig;
import dev.allot.agent.storage.csi.TestPlugin;
import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.format.Document;
import dev.allot.api.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CsiTest extends StorageFixture {
  private static final List<String> PUBLISHING =
      List.of(
          "ControllerPublishVolume",
          "NodeStageVolume",
          "NodePublishVolume",
          "NodeUnpublishVolume",
          "NodeUnstageVolume",
          "ControllerUnpublishVolume");

  private interface Fault {
    void strike(long plugin) throws IOException;
  }

  private Path plugin;
  private Process attached;

  @BeforeEach
  void makeDirectory() throws IOException {
    plugin = Files.createDirectory(root.resolve("plugin"));
  }

  @AfterEach
  void stopPlugin() {
    if (attached != null) {
      attached.destroyForcibly().onExit().join();
    }
  }

  @Test
  void killingThePluginAtEachStepLosesAndLeaksNothing() throws IOException {
    startReady("csi", launched(""));

    long kills = strikeAtEachStep(pid -> ProcessHandle.of(pid).orElseThrow().destroyForcibly());

    assertThat(metrics())
        .containsEntry("csi_controller_plugin_terminations", kills)
        .containsEntry("csi_node_plugin_terminations", kills);
    stop();
    assertThat(ProcessHandle.current().children())
        .noneMatch(child -> child.info().commandLine().orElse("").contains(plugin.toString()));
  }

  @Test
  void stoppingTheProviderAtEachStepLosesAndLeaksNothing() throws IOException {
    StorageConfig config = attach("1h");
    startReady("csi", config);

    strikeAtEachStep(_ -> start("csi", config));

    assertThat(metrics()).containsEntry("csi_node_plugin_terminations", 0L);
  }

  @Test
  void operationsAreDroppedBeforeItIsReadyAndWhileItReconciles() throws IOException {
    hold("Probe");
    start("csi", attach("50ms"));
    awaitHeld();
    assertThat(operator.awaitState(_ -> true).ready()).isFalse();
    assertThat(operator.apply(operation(RESERVE, "a")).message()).contains("not ready");
    letGo();
    String version = operator.awaitState(ProviderState::ready).version();

    hold("GetCapacity");
    awaitHeld();
    assertThat(operator.apply(operation(RESERVE, "a")).message()).contains("reconciling");
    for (String foreign : List.of("x", "y", "z")) {
      Path volume = Files.createDirectory(plugin.resolve("volumes").resolve(foreign));
      Files.writeString(volume.resolve("size"), "1000");
    }
    Files.delete(plugin.resolve("calls"));
    letGo();

    ProviderState shrunk = operator.awaitState(it -> !it.version().equals(version));
    assertThat(shrunk.pools().getFirst().capacity()).isEqualTo(TestPlugin.CAPACITY - 3000);
    assertThat(calls()).startsWith("ListVolumes", "ListVolumes", "ListVolumes", "GetCapacity");
    assertThat(metrics()).containsEntry("operations/reserve/dropped", 2L);
  }

  @Test
  void callsAreRepeatedByTheirCodesAndSkippedWithoutACapability() throws IOException {
    Files.createFile(plugin.resolve("minimal"));
    startReady("csi", launched(", capacity: 64Mi, parameters: {tier: gold}"));
    assertThat(operator.state().pools().getFirst().capacity()).isEqualTo(64 << 20);
    Files.delete(plugin.resolve("calls"));
    operator.finish("a", RESERVE);

    for (String code : List.of("RESOURCE_EXHAUSTED", "INVALID_ARGUMENT", "UNIMPLEMENTED")) {
      Files.writeString(plugin.resolve("fail-CreateVolume"), code);
      assertThat(operator.apply(operation(CREATE_VOLUME, "a")).message()).contains(code);
    }
    Files.writeString(plugin.resolve("fail-CreateVolume"), "ABORTED");
    Files.writeString(plugin.resolve("fail-NodePublishVolume"), "UNAVAILABLE");
    Files.writeString(plugin.resolve("fail-NodeUnpublishVolume"), "DEADLINE_EXCEEDED");
    operator.finish("a", CREATE_VOLUME, CREATE);

    assertThat(calls()).hasSize(9).endsWith("NodeUnpublishVolume", "NodeUnpublishVolume");
    assertThat(plugin.resolve("volumes/id-allot-a/parameters")).hasContent("{tier=gold} {key=k}");

    ToAgent.Mount block = operator.create("b", Form.BLOCK, "v");
    Files.writeString(open(block), "secret", StandardOpenOption.WRITE);
    storage.release(ATTEMPT);
    operator.finish("b", DESTROY);
    assertThat(plugin.resolve("volumes/id-allot-b/content"))
        .hasBinaryContent(new byte[(int) BYTES]);
  }

  @Test
  void mistakesInTheFileAreNamed() {
    assertThatThrownBy(() -> read("providers: {local: {command: [x], profiles: {a: {}}}}"))
        .hasMessageContaining("built-in");
    assertThatThrownBy(() -> read("providers: {a: {profiles: {a: {}}}}"))
        .hasMessageContaining("needs a command");
    assertThatThrownBy(() -> read("providers: {../a: {}}")).hasMessageContaining("lower-case");
    assertThatThrownBy(() -> read("providers: {a: {endpoint: 'tcp://host:1'}}"))
        .hasMessageContaining("Unix socket");
  }

  /** Takes disks through their lives, and strikes as each call has had its effect. */
  private long strikeAtEachStep(Fault fault) throws IOException {
    ToAgent.Mount kept = operator.create("kept", Form.FILESYSTEM, "v");
    Files.writeString(open(kept).resolve("work"), "saved");
    storage.release(ATTEMPT);
    operator.finish("kept", CREATE);
    long strikes = 0;
    for (Form form : List.of(Form.FILESYSTEM, Form.BLOCK)) {
      for (Operation.Type type : Operator.life(form)) {
        List<String> steps =
            switch (type) {
              case CREATE_VOLUME, CREATE_BLOCK -> List.of("CreateVolume");
              case DESTROY_VOLUME, DESTROY_BLOCK -> List.of("DeleteVolume");
              case CREATE, DESTROY -> form == Form.BLOCK ? List.of() : PUBLISHING;
              case RESERVE, UNRESERVE -> List.of();
            };
        strike(operation(type, "a"), steps, fault);
        strikes += steps.size();
      }
    }

    assertThat(operator.state().disks()).extracting(ProviderState.Disk::id).containsExactly("kept");
    assertThat(plugin.resolve("volumes").toFile().list()).containsExactly("id-allot-kept");
    assertThat(metrics())
        .containsEntry("operations/destroy/finished", 2L)
        .containsEntry("operations/create_block/finished", 1L);
    assertThat(open(kept).resolve("work")).hasContent("saved");
    storage.release(ATTEMPT);
    operator.finish("kept", DESTROY);
    assertThat(plugin.resolve("volumes/id-allot-kept/content")).isEmptyDirectory();
    return strikes;
  }

  private void strike(Operation operation, List<String> steps, Fault fault) throws IOException {
    String pending = "operations/" + Json.name(operation.type()) + "/pending";
    for (int i = 0; i < steps.size(); i++) {
      if (i == 0) {
        hold(steps.getFirst());
        operator.send(operation);
      }
      long pid = awaitHeld();
      assertThat(metrics()).containsEntry(pending, 1L);
      if (i + 1 < steps.size()) {
        hold(steps.get(i + 1));
      }
      fault.strike(pid);
    }
    assertFinished(operator.status((steps.isEmpty() ? operator.send(operation) : operation).id()));
    if (!operator.state().ready()) {
      operator.awaitState(ProviderState::ready);
    }
    operator.acknowledge(operation.id());
    assertThat(metrics()).containsEntry(pending, 0L);
    assertThat(Stream.of("attached", "staged").map(plugin::resolve))
        .allSatisfy(folder -> assertThat(folder).isEmptyDirectory());
    assertThat(Files.readString(Path.of("/proc/self/mountinfo"))).doesNotContain(root.toString());
  }

  private StorageConfig launched(String moreOfProfile) {
    return config("command: " + Json.text(TestPlugin.command(plugin)), "1h", moreOfProfile);
  }

  private StorageConfig attach(String refresh) throws IOException {
    String endpoint = "unix://" + root.resolve("csi.sock");
    ProcessBuilder builder = new ProcessBuilder(TestPlugin.command(plugin));
    builder.environment().put("CSI_ENDPOINT", endpoint);
    attached =
        builder.redirectErrorStream(true).redirectOutput(plugin.resolve("log").toFile()).start();
    return config("endpoint: " + endpoint, refresh, "");
  }

  private static StorageConfig config(String plugin, String refresh, String moreOfProfile) {
    return read(
        """
        providers:
          csi:
            %s
            refresh: %s
            secrets: {key: k}
            profiles:
              default: {forms: [filesystem, block]%s}
        """
            .formatted(plugin, refresh, moreOfProfile));
  }

  private static StorageConfig read(String yaml) {
    return new StorageConfig(
        null, CsiConfig.readAll(Document.read(yaml.getBytes(UTF_8), CsiConfig.MAX_FILE_BYTES)));
  }

  private void hold(String method) throws IOException {
    Files.createFile(plugin.resolve("hold-" + method));
  }

  /** Returns the plugin's pid. */
  private long awaitHeld() throws IOException {
    Path held = plugin.resolve("held");
    await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> Files.exists(held));
    long pid = Long.parseLong(Files.readString(held));
    Files.delete(held);
    return pid;
  }

  private void letGo() throws IOException {
    Files.createFile(plugin.resolve("go"));
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(plugin.resolve("calls"));
  }
}
