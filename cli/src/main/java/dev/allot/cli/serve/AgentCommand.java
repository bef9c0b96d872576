package dev.allot.cli.serve;

import dev.allot.agent.Agent;
import dev.allot.agent.AgentConfig;
import dev.allot.agent.metrics.MetricsPort;
import dev.allot.api.format.Value;
import dev.allot.api.tls.Network;
import dev.allot.cli.connect.Addresses;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.node.NodeSpec;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot agent}. */
@Command(
    name = "agent",
    description = "Run an agent alone, in the foreground.",
    footer = {
      "",
      "Ctrl-C stops it and leaves tasks running; the next agent on the same data takes them over.",
      "",
      "Example:",
      "  (umask 077; allot token create --role agent > agent.token)",
      "  allot agent --server https://head1:7470,https://head2:7470 --token-file agent.token"
    })
public final class AgentCommand implements Callable<Integer> {
  @Option(
      names = "--server",
      required = true,
      paramLabel = "URL",
      description = "The servers, with commas. A standby sends the agent on to the leader.")
  private List<String> servers = new ArrayList<>();

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the agent's token (default: ALLOT_TOKEN or ALLOT_TOKEN_FILE).")
  private @Nullable Path tokenFile;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where state and logs are kept (default: ~/.local/state/allot/node).")
  private @Nullable Path data;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description =
          "Where other members of a gang reach this machine (default: the address that reaches the"
              + " server).")
  private @Nullable String address;

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "Serve this agent's metrics on this port, behind DIR/metrics.token; 0 takes a free one.")
  private @Nullable String port;

  @Mixin private final NetworkOptions networkOptions = new NetworkOptions();
  @Mixin private final NodeOptions nodeOptions = new NodeOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<URI> urls = Addresses.list("--server", String.join(",", servers));
    String token = tokenFile == null ? tokenFromEnvironment() : Connection.readToken(tokenFile);

    Integer metricsPort = port == null ? null : Value.of("--port", port).integer(0, 65535);
    if (port == null && networkOptions.isAnyGiven()) {
      throw Failure.badInput("--listen and --tls-* are for the metrics, which need --port");
    }
    Network network = networkOptions.network(null);
    Path directory =
        (data == null ? Caller.stateDirectory().resolve("node") : data).toAbsolutePath();
    AgentConfig config = nodeOptions.config(directory.resolve("agent"), address);
    NodeSpec node = config.node();
    Caller.createPrivateDirectory(directory);
    try (Agent agent = Agent.start(config);
        MetricsPort metrics =
            metricsPort == null
                ? null
                : new MetricsPort(network, metricsPort, directory, token, agent::metrics)) {
      agent.join(urls, token);
      agent.awaitJoined();
      CompletableFuture<Void> stop = Signals.stopRequest();
      Terminal.print("Joined as " + node.name() + " with " + Words.amounts(node.resources()));
      if (metrics != null) {
        Terminal.print("Metrics are at " + metrics.url());
      }
      stop.join();
    }
    Terminal.note(
        "stopped; tasks keep running, and the next agent on " + directory + " takes them over");
    return 0;
  }

  private static String tokenFromEnvironment() {
    return Connection.tokenInEnvironment()
        .orElseThrow(
            () ->
                Failure.badInput(
                    "an agent needs a token from 'allot token create --role agent', in ALLOT_TOKEN"
                        + " or --token-file"));
  }
}
