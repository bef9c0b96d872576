package dev.allot.agent.storage;

import static dev.allot.agent.storage.Operator.BYTES;
import static dev.allot.agent.storage.Operator.assertFinished;
import static dev.allot.agent.storage.Operator.operation;
import static dev.allot.api.agent.Operation.Type.CREATE;
import static dev.allot.api.agent.Operation.Type.CREATE_VOLUME;
import static dev.allot.api.agent.Operation.Type.DESTROY;
import static dev.allot.api.agent.Operation.Type.DESTROY_BLOCK;
import static dev.allot.api.agent.Operation.Type.DESTROY_VOLUME;
import static dev.allot.api.agent.Operation.Type.RESERVE;
import static dev.allot.api.agent.Operation.Type.UNRESERVE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Operation.Outcome;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.metrics.Exposition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules of operations, on the built-in provider. */
class ProviderTest extends StorageFixture {
  private static final StorageConfig TWO_DISKS = new StorageConfig(2 * BYTES, List.of());

  @BeforeEach
  void restart() throws IOException {
    startReady(ProviderState.LOCAL, TWO_DISKS);
  }

  @Test
  void everyMetricIsThereAtZeroAndInTheManual() throws IOException {
    Exposition exposition = new Exposition();
    storage.metrics().addTo(exposition);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    exposition.writeTo(text);

    assertThat(metrics())
        .hasSize(35)
        .containsKeys(
            "operations/create_block/pending",
            "operations/unknown/dropped",
            "csi_controller_plugin_terminations",
            "csi_node_plugin_terminations");
    assertThat(metricsAboveZero()).isEmpty();
    assertThat(Files.readString(Path.of("../docs/metrics.md")))
        .contains(
            text.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith("# TYPE "))
                .map(line -> "`" + line.split(" ", -1)[2] + "`")
                .toList());
  }

  @Test
  void aPoolPromisesNoMoreThanItsSizeOrTheDisks() throws IOException {
    operator.finish("a", RESERVE, RESERVE);
    operator.finish("b", RESERVE);
    String version = operator.state().version();

    assertThat(operator.apply(operation(RESERVE, "c")).message()).contains("has only 0");
    assertThat(operator.state().version()).isNotEqualTo(version);

    long disk = root.toFile().getTotalSpace();
    startReady(ProviderState.LOCAL, new StorageConfig(2 * disk, List.of()));
    assertThat(operator.state().pools().getFirst().capacity()).isBetween(2 * BYTES, disk);
    startReady(ProviderState.LOCAL, StorageConfig.DEFAULT);
    assertThat(operator.state().pools().getFirst().capacity()).isBetween(2 * BYTES, disk / 2);
  }

  @Test
  void stepsOutOfOrderFailAndChangeNothing() {
    operator.create("a", Form.FILESYSTEM, "v");
    List<ProviderState.Disk> before = operator.state().disks();

    for (Operation wrong :
        List.of(
            operation(DESTROY_VOLUME, "a"),
            operation(DESTROY_BLOCK, "a"),
            operation(UNRESERVE, "a"),
            operation(CREATE_VOLUME, "b"),
            operation(CREATE, "b"),
            operation(RESERVE, "../b"),
            new Operation("o", RESERVE, "b", "gold", "q", BYTES))) {
      assertThat(operator.apply(wrong).outcome()).as("%s", wrong).isEqualTo(Outcome.FAILED);
    }

    assertThat(operator.state().disks()).isEqualTo(before);
    operator.destroy("unknown", Form.FILESYSTEM);
  }

  @Test
  void aDiskInUseIsNotDestroyedEvenAfterARestart() throws IOException {
    Path data = open(operator.create("a", Form.FILESYSTEM, "v"));
    restart();

    assertThat(operator.apply(operation(DESTROY, "a")).message()).contains("a task is using");
    assertThat(data).exists();

    storage.releaseAllBut(List.of());
    operator.finish("a", DESTROY);
    assertThat(data).doesNotExist();
  }

  @Test
  void statusesAreRepeatedUntilAcknowledgedAndNothingCountsTwice() throws IOException {
    Operation reserve = operator.send(operation(RESERVE, "a"));
    assertFinished(operator.status(reserve.id()));
    assertFinished(operator.status(reserve.id()));
    Operation stale = operation(CREATE_VOLUME, "a");
    ToAgent.Apply outdated = new ToAgent.Apply("local", operator.state().version(), stale);

    for (int round = 0; round < 2; round++) {
      restart();
      connect();
      assertThat(operator.awaitState(ProviderState::ready).operations()).contains(reserve.id());
      assertFinished(operator.status(operator.send(reserve).id()));
      storage.handle(outdated);
      assertThat(operator.status(stale.id()).message()).contains("stale");
      storage.handle(new ToAgent.Reconcile("local", List.of(reserve.id(), "lost")));
      assertThat(operator.status("lost").outcome()).isEqualTo(Outcome.DROPPED);
    }
    List.of(reserve.id(), stale.id(), "lost", "lost").forEach(operator::acknowledge);
    restart();

    assertThat(operator.state().operations()).isEmpty();
    assertThat(metricsAboveZero())
        .isEqualTo(
            Map.of(
                "operations/reserve/finished", 1L,
                "operations/create_volume/dropped", 1L,
                "operations/unknown/dropped", 1L));
  }

  /** A kill leaves the operation pending in the checkpoint, with none or all of its effect. */
  @ParameterizedTest
  @EnumSource(names = {"FILESYSTEM", "BLOCK"})
  void eachOperationIsReplayedBeforeAndAfterItsEffect(Form form) throws IOException {
    Path file = root.resolve("storage/local/checkpoint.json");
    Path kept = open(operator.create("kept", form, "v"));
    var written = Files.getLastModifiedTime(kept);

    for (Operation.Type type : Operator.life(form)) {
      stop();
      Operation operation = operation(type, "a");
      Checkpoint begun = SyncedFiles.read(file, Checkpoint.class).orElseThrow().begun(operation);
      for (int round = 0; round < 2; round++) {
        stop();
        SyncedFiles.write(file, begun);
        restart();
        connect();
        assertFinished(operator.status(operation.id()));
      }
      String finished = Checkpoint.counter(type, Outcome.FINISHED);
      assertThat(metrics()).containsEntry(finished, begun.count(finished) + 1);
      assertThat(metricsAboveZero().keySet()).allMatch(key -> key.endsWith("/finished"));
    }

    assertThat(root.resolve("storage/local/disks").toFile().list()).containsExactly("kept");
    assertThat(Files.getLastModifiedTime(kept)).isEqualTo(written);
  }

  @Test
  void aDamagedCheckpointStopsTheAgentAndDeletesNothing() throws IOException {
    Path data = open(operator.create("a", Form.FILESYSTEM, "v"));
    stop();
    Files.writeString(root.resolve("storage/local/checkpoint.json"), "{\"format\": 1, \"con");

    assertThatThrownBy(this::restart).hasMessageContaining("checkpoint.json");
    assertThat(data).exists();
  }
}
