package dev.allot.cli.serve;

import dev.allot.agent.Machine;
import dev.allot.api.format.Amounts;
import dev.allot.api.format.Fields;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Pairs;
import dev.allot.core.node.NodeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code up} and {@code agent} share. */
final class NodeOptions {
  @Option(
      names = "--resources",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME=AMOUNT",
      description =
          "What this machine offers, such as cpu=8,memory=16Gi,gpu=2. CPU and memory default to the"
              + " machine's.")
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
      description = "none, the only mode: tasks are not held to the amounts that they ask for.")
  private String isolation = "none";

  NodeSpec node() {
    if (!isolation.equals("none")) {
      throw Failure.badInput("--isolation: the only mode is 'none'");
    }
    Mapping detected = Mapping.empty();
    for (Map.Entry<String, Long> amount : Machine.resources().amounts().entrySet()) {
      String resource = amount.getKey();
      detected =
          detected.with(resource, Value.of(resource, Amounts.exact(resource, amount.getValue())));
    }
    return new NodeSpec(
        Fields.nodeName(Value.of("--name", name == null ? Machine.name() : name)),
        Fields.resources(Pairs.over(detected, "--resources", resources)),
        Fields.labels(Pairs.over(Mapping.empty(), "--label", labels)));
  }
}
