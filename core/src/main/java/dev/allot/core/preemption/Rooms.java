package dev.allot.core.preemption;

import dev.allot.core.cluster.Node;
import dev.allot.core.resource.Amounts;
import java.util.HashMap;
import java.util.Map;

/** The room that each node will have once stopping tasks, and a draft's victims, are gone. */
final class Rooms {
  private final Map<Node, Amounts> changed = new HashMap<>();

  /** A copy. */
  Amounts on(Node node) {
    Amounts room = changed.get(node);
    return room == null ? node.uncommitted() : room.copy();
  }

  void add(Node node, Amounts amounts, int times) {
    changed.computeIfAbsent(node, Node::uncommitted).add(amounts, times);
  }
}
