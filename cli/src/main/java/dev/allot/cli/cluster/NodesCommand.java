package dev.allot.cli.cluster;

import dev.allot.api.client.Client;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.wire.NodeStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.nodes.NodeWords;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.node.NodeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code allot nodes}. */
@Command(name = "nodes", description = "List the machines and what is on them.")
public final class NodesCommand implements Runnable {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    Client client = Connection.open();
    Terminal.show(json, (json ? client.nodes() : client.nodeTotals()).nodes(), NodesCommand::table);
  }

  private static List<String> table(List<NodeStatus> nodes) {
    Table table =
        new Table("NODE", "STATE", "TASKS", "IN USE", "HELD", "LENT", "ISOLATION", "LABELS");
    for (NodeStatus node : nodes) {
      StringJoiner labels = new StringJoiner(",").setEmptyValue("-");
      node.labels()
          .forEach(
              (name, value) -> {
                if (!name.equals(NodeSpec.NAME_LABEL)) {
                  labels.add(name + "=" + value);
                }
              });
      table.row(
          node.name(),
          node.state(),
          node.tasks(),
          Words.usedOf(node.used(), node.resources()),
          Words.amounts(node.held()),
          Words.usedOf(node.lent(), node.lendable()),
          node.isolation() == null ? "-" : Words.of(node.isolation()),
          labels);
    }
    List<String> lines = new ArrayList<>(table.lines());
    Table remarks = new Table();
    nodes.stream()
        .filter(node -> !NodeWords.remarks(node).isEmpty())
        .forEach(node -> remarks.row(node.name() + ":", NodeWords.remarks(node)));
    if (!remarks.lines().isEmpty()) {
      lines.add("");
      lines.addAll(remarks.lines());
    }
    if (nodes.stream().anyMatch(node -> node.isolation() == Isolation.WATCHED)) {
      lines.add("");
      lines.add(
          "watched: the kernel enforces no limits there; a task is killed once /proc shows it above"
              + " its memory");
    }
    return lines;
  }
}
