package dev.allot.core.view;

import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.Map;

/**
 * A node and what is on it.
 *
 * @param used by attempts, stopping ones included
 * @param held for claimants
 * @param usedByQueue by leaf path
 */
public record NodeView(
    NodeSpec spec,
    boolean reachable,
    int attempts,
    Resources used,
    Resources held,
    Map<String, Resources> usedByQueue) {}
