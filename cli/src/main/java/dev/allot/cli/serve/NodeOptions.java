package dev.allot.cli.serve;

import dev.allot.agent.AgentConfig;
import dev.allot.agent.Gpus;
import dev.allot.agent.Machine;
import dev.allot.agent.Podman;
import dev.allot.agent.storage.StorageConfig;
import dev.allot.agent.storage.csi.CsiConfig;
import dev.allot.agent.supervisor.PortRange;
import dev.allot.agent.supervisor.Thresholds;
import dev.allot.api.agent.Launch;
import dev.allot.api.format.Amounts;
import dev.allot.api.format.Fields;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.cli.nodes.HealthOptions;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Pairs;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code up} and {@code agent} share. */
final class NodeOptions {
  private static final long MOST_LOAD = 1_000_000;

  @Option(
      names = "--resources",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=AMOUNT",
      description =
          "What this machine offers, such as cpu=8,memory=16Gi,gpu=2. CPU, memory and GPUs default"
              + " to the machine's.")
  private List<String> resources = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The node's name (default: the host's).")
  private @Nullable String name;

  @Option(
      names = {"--label", "--labels"},
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=VALUE",
      description = "Labels for jobs' constraints, such as rack=a.")
  private List<String> labels = new ArrayList<>();

  @Option(
      names = "--isolation",
      paramLabel = "MODE",
      description =
          "auto (the default) uses cgroups where it can; none never does, and only watches memory.")
  private String isolation = "auto";

  @Option(
      names = "--work-dir",
      paramLabel = "DIR",
      description =
          "Where a root agent makes other accounts' scratch directories (default: "
              + AgentConfig.WORK_DIRECTORY
              + ").")
  private Path workDirectory = Path.of(AgentConfig.WORK_DIRECTORY);

  @Option(
      names = "--load-threshold-5min",
      paramLabel = "LOAD",
      description = "Evict all revocable tasks above this 5-minute load average (default: never).")
  private @Nullable String load5;

  @Option(
      names = "--load-threshold-15min",
      paramLabel = "LOAD",
      description = "The same for the 15-minute load average.")
  private @Nullable String load15;

  @Option(
      names = "--stall-threshold",
      paramLabel = "PART",
      description =
          "Revocable tasks give way when another task waits for more than this part of its time"
              + " (default: 0.25).")
  private @Nullable String stall;

  @Option(
      names = "--min-free-memory",
      paramLabel = "AMOUNT",
      description =
          "Evict revocable tasks when the machine has less available (default: a twentieth of its"
              + " memory, at most 2Gi).")
  private @Nullable String freeMemory;

  @Option(
      names = "--storage-size",
      paramLabel = "AMOUNT",
      description =
          "The size of the built-in pool for volumes (default: half of the data directory's free"
              + " space).")
  private @Nullable String storageSize;

  @Option(
      names = "--storage",
      paramLabel = "FILE",
      description = "Further storage providers, each with a CSI plugin.")
  private @Nullable Path storageFile;

  @Option(
      names = "--port-range",
      paramLabel = "FIRST-LAST",
      description = "The ports that tasks are given (default: 20000-28999).")
  private @Nullable String portRange;

  @Mixin private final HealthOptions health = new HealthOptions();

  private enum Mode {
    AUTO,
    NONE
  }

  AgentConfig config(Path data, @Nullable String address) {
    boolean cgroups = Value.of("--isolation", isolation).choice(Mode.class) == Mode.AUTO;
    Thresholds thresholds = thresholds();
    Gpus found = discoverGpus();
    Resources size = size(found);
    Gpus gpus = declare(found, size.get(Resources.GPU));
    Map<String, String> allLabels =
        new HashMap<>(Fields.labels(Pairs.over(Mapping.empty(), "--label", labels)));
    gpus.model().ifPresent(model -> allLabels.putIfAbsent(Gpus.MODEL_LABEL, model));
    if (Podman.find().isPresent()) {
      allLabels.putIfAbsent(Launch.PODMAN_LABEL, "true");
    }
    String node = Fields.nodeName(Value.of("--name", name == null ? Machine.name() : name));
    return new AgentConfig(
        data,
        new NodeSpec(node, size, allLabels),
        address,
        gpus,
        cgroups,
        workDirectory.toAbsolutePath(),
        thresholds,
        storage(),
        health.checks(),
        ports());
  }

  /** A machine that has widened its ephemeral range must still be able to run batch jobs. */
  private PortRange ports() {
    if (portRange == null) {
      PortRange.DEFAULT
          .clashWithKernel()
          .ifPresent(clash -> Terminal.note("warning: --port-range: " + clash));
      return PortRange.DEFAULT;
    }
    Value given = Value.of("--port-range", portRange);
    PortRange range = given.parse(PortRange::parse);
    range
        .clashWithKernel()
        .ifPresent(
            clash -> {
              throw given.error(clash);
            });
    return range;
  }

  private StorageConfig storage() {
    return new StorageConfig(
        storageSize == null
            ? null
            : Value.of("--storage-size", storageSize)
                .parse(text -> Amounts.parse(Resources.DISK, text)),
        storageFile == null ? List.of() : plugins(storageFile));
  }

  private static List<CsiConfig> plugins(Path file) {
    InputFile input = InputFile.read(file, CsiConfig.MAX_FILE_BYTES);
    return input.checked(() -> CsiConfig.readAll(input.content()));
  }

  private Resources size(Gpus gpus) {
    Resources machine =
        Machine.resources().plus(Resources.of(Resources.GPU, 1000L * gpus.offered().size()));
    Mapping detected = Mapping.empty();
    for (Map.Entry<String, Long> amount : machine.amounts().entrySet()) {
      String resource = amount.getKey();
      detected =
          detected.with(resource, Value.of(resource, Amounts.exact(resource, amount.getValue())));
    }
    return Fields.resources(Pairs.over(detected, "--resources", resources));
  }

  private Thresholds thresholds() {
    return new Thresholds(
        load5 == null
            ? Thresholds.OFF
            : Value.of("--load-threshold-5min", load5).number(0, MOST_LOAD),
        load15 == null
            ? Thresholds.OFF
            : Value.of("--load-threshold-15min", load15).number(0, MOST_LOAD),
        stall == null
            ? Thresholds.DEFAULT.stall()
            : Value.of("--stall-threshold", stall).number(0, 1),
        freeMemory == null
            ? Thresholds.BY_MACHINE
            : Value.of("--min-free-memory", freeMemory)
                .parse(text -> Amounts.parse(Resources.MEMORY, text)));
  }

  /** A broken driver costs the node its GPUs, not its other work. */
  private static Gpus discoverGpus() {
    try {
      return Gpus.discover("nvidia-smi", System.getenv(Gpus.VISIBLE));
    } catch (IOException e) {
      Terminal.note("no GPUs were discovered: " + e.getMessage());
      return Gpus.NONE;
    }
  }

  private static Gpus declare(Gpus found, long thousandths) {
    if (thousandths % 1000 != 0 || thousandths > 1000L * Gpus.MOST) {
      throw Failure.badInput(
          "--resources gpu: a node has a whole number of GPUs, up to " + Gpus.MOST);
    }
    try {
      return found.declared((int) (thousandths / 1000));
    } catch (IOException e) {
      throw Failure.badInput("--resources gpu: " + e.getMessage());
    }
  }
}
