package dev.allot.agent;

import dev.allot.agent.storage.StorageConfig;
import dev.allot.agent.supervisor.PortRange;
import dev.allot.agent.supervisor.Thresholds;
import dev.allot.core.node.NodeSpec;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How an agent is set up.
 *
 * @param data a directory of its own, which is made if need be and kept private
 * @param address where other nodes reach this one; null for the local address that leads to the
 *     server
 * @param gpus the devices behind the node's count of GPUs
 * @param cgroups whether to use them where they can be had
 * @param workDirectory where a root agent makes the scratch directories of other accounts
 */
public record AgentConfig(
    Path data,
    NodeSpec node,
    @Nullable String address,
    Gpus gpus,
    boolean cgroups,
    Path workDirectory,
    Thresholds thresholds,
    StorageConfig storage,
    HealthChecks health,
    PortRange ports) {
  public static final String WORK_DIRECTORY = "/var/lib/allot-work";

  /** For a node without GPUs, with every default. */
  public AgentConfig(Path data, NodeSpec node, @Nullable String address) {
    this(
        data,
        node,
        address,
        Gpus.NONE,
        true,
        Path.of(WORK_DIRECTORY),
        Thresholds.DEFAULT,
        StorageConfig.DEFAULT,
        HealthChecks.DEFAULT,
        PortRange.DEFAULT);
  }
}
