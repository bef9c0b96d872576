package dev.allot.core.view;

import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A node and what is on it.
 *
 * @param used by attempts, stopping ones included
 * @param held for claimants
 * @param lendable the total that revocable attempts may have, as its agent last said
 * @param lent to revocable attempts, which count in {@code attempts} but in no other amount
 * @param parts one for each attempt that counts in {@code used}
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
    List<Part> parts,
    NodeCondition condition,
    List<String> dedicatedTo) {
  /** What one attempt has, and the path of its leaf. */
  public record Part(String queue, Resources resources) {}

  /** Summed only when asked for, which need not be on the scheduler's thread. */
  public Map<String, Resources> usedByQueue() {
    Map<String, Resources> used = new TreeMap<>();
    parts.forEach(part -> used.merge(part.queue(), part.resources(), Resources::plus));
    return used;
  }
}
