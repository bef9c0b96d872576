package dev.allot.api.wire;

import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.NodeView;
import java.util.Map;

/**
 * A node and what is on it.
 *
 * @param reachable whether its agent is connected; if not, it gets no new tasks
 * @param held room kept for claimants
 */
public record NodeStatus(
    String name,
    boolean reachable,
    Map<String, String> labels,
    Resources resources,
    Resources used,
    Resources held,
    int tasks,
    Map<String, Resources> usedByQueue) {
  public static NodeStatus of(NodeView node) {
    NodeSpec spec = node.spec();
    return new NodeStatus(
        spec.name(),
        node.reachable(),
        spec.labels(),
        spec.resources(),
        node.used(),
        node.held(),
        node.attempts(),
        node.usedByQueue());
  }
}
