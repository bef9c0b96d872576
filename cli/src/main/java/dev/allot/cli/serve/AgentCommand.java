package dev.allot.cli.serve;

import dev.allot.agent.Agent;
import dev.allot.agent.AgentConfig;
import dev.allot.agent.metrics.MetricsPort;
import dev.allot.api.format.Value;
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
      "  ALLOT_TOKEN=$(allot token create --role agent) allot agent --server http://127.0.0.1:7470"
    })
public final class AgentCommand implements Callable<Integer> {
  @Option(
      names = "--server",
      required = true,
      split = ",",
      hideParamSyntax = true,
      paramLabel = "URL",
      description = "The server to join; several, with commas, are tried in turn.")
  private List<String> servers = new ArrayList<>();

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the agent's token (default: ALLOT_TOKEN).")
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
          "Serve this agent's metrics on 127.0.0.1, behind its token; 0 takes a free port.")
  private @Nullable String port;

  @Mixin private final NodeOptions nodeOptions = new NodeOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<URI> urls = servers.stream().map(text -> Connection.url("--server", text)).toList();
    String token = tokenFile == null ? tokenFromEnvironment() : Connection.readToken(tokenFile);

    Integer metricsPort = port == null ? null : Value.of("--port", port).integer(0, 65535);
    Path directory =
        (data == null ? Caller.stateDirectory().resolve("node") : data).toAbsolutePath();
    AgentConfig config = nodeOptions.config(directory.resolve("agent"), address);
    NodeSpec node = config.node();
    Caller.createPrivateDirectory(directory);
    try (Agent agent = Agent.start(config);
        MetricsPort metrics =
            metricsPort == null ? null : new MetricsPort(metricsPort, token, agent::metrics)) {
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
    return Connection.tokenVariable()
        .orElseThrow(
            () ->
                Failure.badInput(
                    "an agent needs a token from 'allot token create --role agent', in ALLOT_TOKEN"
                        + " or --token-file"));
  }
}
