package dev.allot.core.view;

import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;

/**
 * A node and what is on it.
 *
 * @param used by attempts, stopping ones included
 * @param held for claimants
 * @param lendable the total that revocable attempts may have, as its agent last said
 * @param lent to revocable attempts, which count in {@code attempts} but in no other amount
 * @param usedByQueue by leaf path
 * @param dedicatedTo queues' paths; empty if it serves all
 */
public record NodeView(
    NodeSpec spec,
    boolean reachable,
    int attempts,
    Resources used,
    Resources held,
    Resources lendable,
    Resources lent,
    Map<String, Resources> usedByQueue,
    NodeCondition condition,
    List<String> dedicatedTo) {}
