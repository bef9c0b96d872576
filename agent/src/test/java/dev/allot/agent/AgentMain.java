package dev.allot.agent;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** An agent in a process of its own, for tests to kill. It exits when its input is closed. */
final class AgentMain {
  private AgentMain() {}

  public static void main(String[] args) throws Exception {
    try (Agent agent = Agent.start(new AgentConfig(Path.of(args[0]), TestNode.SPEC, null))) {
      agent.join(List.of(URI.create(args[1])), FakeServer.TOKEN);
      System.in.readAllBytes();
    }
  }
}
