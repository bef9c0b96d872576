package dev.allot.cli.serve;

import static dev.allot.core.text.Words.count;

import dev.allot.agent.AgentConfig;
import dev.allot.api.wire.QueueStatus;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.node.NodeSpec;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code allot up}. */
@Command(
    name = "up",
    description = "Run a server and an agent for this machine, in the foreground.",
    footer = {
      "",
      "Your other commands then find it by themselves. Ctrl-C stops it and leaves tasks running;",
      "the next 'allot up' on the same data takes them over.",
      "",
      "Example:",
      "  allot up --config examples/queues.yaml --resources cpu=8,memory=16Gi"
    })
public final class UpCommand implements Callable<Integer> {
  @Mixin private final ServerOptions serverOptions = new ServerOptions();
  @Mixin private final NodeOptions nodeOptions = new NodeOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    AgentConfig agent = nodeOptions.config(LocalCluster.agentData(serverOptions.data()), null);
    NodeSpec node = agent.node();
    QueueStatus left;
    try (LocalCluster cluster = serverOptions.start(config -> LocalCluster.start(config, agent))) {
      AnnouncedServer server = cluster.server();
      // Announced before the agent joins, so that commands work as soon as /healthz says so.
      server.announce(System.currentTimeMillis());
      cluster.join();
      CompletableFuture<Void> stop = Signals.stopRequest();
      Terminal.print("Allot is up at " + server.url());
      Table table =
          new Table()
              .row("  Web page", server.signInLink())
              .row("  Node", node.name() + " with " + Words.amounts(node.resources()))
              .row("  Queues", serverOptions.queueSource())
              .row("  Token", server.tokenFile())
              .row("  Try", "allot run -- hostname");
      serverOptions.addTrust(table, server.url(), false);
      Terminal.print(table.lines());
      server.serveUntil(stop);
      left = server.client().queues().queues().getFirst();
    }
    Terminal.note("stopped" + farewell(left));
    return 0;
  }

  private String farewell(QueueStatus cluster) {
    if (cluster.runningJobs() + cluster.pendingJobs() == 0) {
      return "";
    }
    return " with %s still running and %d waiting; 'allot up --data %s' takes them over"
        .formatted(
            count(cluster.tasksRunning(), "task"), cluster.tasksPending(), serverOptions.data());
  }
}
