package dev.allot.cli.nodes;

import static dev.allot.core.text.Words.count;

import dev.allot.api.wire.NodeStatus;
import dev.allot.cli.terminal.Words;
import java.util.StringJoiner;

/** How commands speak of a node. */
public final class NodeWords {
  private NodeWords() {}

  /** All that there is to say beyond its state; empty for most nodes. */
  public static String remarks(NodeStatus node) {
    StringJoiner remarks = new StringJoiner("; ");
    if (node.note() != null) {
      remarks.add(node.note());
    }
    if (node.reason() != null) {
      remarks.add((node.reachable() ? "" : "cordoned: ") + node.reason());
    }
    if (node.drainBy() != null && node.tasks() > 0) {
      remarks.add("deadline " + Words.time(node.drainBy()));
    }
    if (!node.dedicatedTo().isEmpty()) {
      remarks.add("dedicated to " + String.join(", ", node.dedicatedTo()));
    }
    return remarks.toString();
  }

  /** Such as {@code node a is draining, with 2 tasks (new fan)}. */
  static String sentence(NodeStatus node) {
    String remarks = remarks(node);
    return "node "
        + node.name()
        + " is "
        + Words.of(node.state())
        + (node.tasks() == 0 ? "" : ", with " + count(node.tasks(), "task"))
        + (remarks.isEmpty() ? "" : " (" + remarks + ")");
  }
}
