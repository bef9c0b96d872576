package dev.allot.cli.serve;

import dev.allot.agent.Agent;
import dev.allot.agent.AgentConfig;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.Failure;
import dev.allot.server.ServerConfig;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A server and one agent in this process. Closing it leaves tasks running. */
public record LocalCluster(AnnouncedServer server, Agent agent) implements Closeable {
  public static Path agentData(Path serverData) {
    return serverData.resolve("agent");
  }

  /** The agent boots while the server does. It gets no work before {@link #join}. */
  public static LocalCluster start(ServerConfig config, AgentConfig node) {
    CompletableFuture<Agent> agent =
        CompletableFuture.supplyAsync(() -> startAgent(node), Thread.ofPlatform()::start);
    AnnouncedServer server;
    try {
      server = new AnnouncedServer(config.awaitingAgent());
    } catch (RuntimeException e) {
      agent.thenAccept(Agent::close).exceptionally(_ -> null).join();
      throw e;
    }
    try {
      return new LocalCluster(server, agent.join());
    } catch (CompletionException e) {
      server.close();
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Returns once the agent can take tasks. */
  public void join() throws IOException, InterruptedException {
    server.includeMetricsOf(agent);
    agent.awaitStorage();
    agent.join(List.of(server.url()), server.agentToken());
    agent.awaitJoined();
    server.awaitReady();
  }

  @Override
  public void close() {
    try (server) {
      agent.close();
    }
  }

  private static Agent startAgent(AgentConfig config) {
    try {
      Caller.createPrivateDirectory(config.data());
      return Agent.start(config);
    } catch (IOException e) {
      throw Failure.of(e);
    }
  }
}
