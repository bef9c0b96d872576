package dev.allot.api.wire;

import dev.allot.api.isolation.Isolation;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.NodeView;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node and what is on it.
 *
 * @param reachable whether its agent is connected; if not, it gets no new tasks
 * @param isolation null while no agent is connected
 * @param held room kept for claimants
 * @param lendable the total that revocable tasks may have
 * @param lent to revocable tasks, which {@code used} leaves out
 */
public record NodeStatus(
    String name,
    boolean reachable,
    @Nullable Isolation isolation,
    Map<String, String> labels,
    Resources resources,
    Resources used,
    Resources held,
    Resources lendable,
    Resources lent,
    int tasks,
    Map<String, Resources> usedByQueue) {
  public static NodeStatus of(NodeView node, @Nullable Isolation isolation) {
    NodeSpec spec = node.spec();
    return new NodeStatus(
        spec.name(),
        node.reachable(),
        isolation,
        spec.labels(),
        spec.resources(),
        node.used(),
        node.held(),
        node.lendable(),
        node.lent(),
        node.attempts(),
        node.usedByQueue());
  }
}
