package dev.allot.cli.cluster;

import dev.allot.api.client.Client;
import dev.allot.api.wire.QueueStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.quota.QueueConfig;
import java.math.BigDecimal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code allot queues}. */
@Command(
    name = "queues",
    description = "Show each queue's use against its guarantee, fair share and limit.",
    footer = {"", "Example:", "  allot queues --config > queues.json"})
public final class QueuesCommand implements Runnable {
  @Option(names = "--config", description = "Print the queue file in force, for 'allot apply'.")
  private boolean config;

  @Option(names = "--json", description = "Print JSON; 'root' has the cluster's totals.")
  private boolean json;

  @Override
  public void run() {
    Client client = Connection.open();
    if (config) {
      Terminal.print(client.queueFile().toPrettyString().lines().toList());
    } else {
      Terminal.show(json, client.queues().queues(), QueuesCommand::table);
    }
  }

  public static List<String> table(List<QueueStatus> queues) {
    Table table =
        new Table(
            "QUEUE",
            "IN USE",
            "GUARANTEE",
            "FAIR SHARE",
            "LIMIT",
            "WEIGHT",
            "RUNNING",
            "WAITING",
            "PREEMPTED");
    for (QueueStatus queue : queues) {
      if (!queue.path().equals(QueueConfig.ROOT)) {
        table.row(
            queue.path(),
            Words.amounts(queue.running().resources().plus(queue.volumes().resources())),
            Words.amounts(queue.guarantee()),
            Words.amounts(queue.fairShare()),
            Words.amounts(queue.limit().amounts()),
            BigDecimal.valueOf(queue.weight()).stripTrailingZeros().toPlainString(),
            queue.tasksRunning(),
            queue.tasksPending(),
            queue.preempted());
      }
    }
    return table.lines();
  }
}
