package dev.allot.cli.faults;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.resource.Resources;
import dev.allot.server.access.Caller;
import dev.allot.server.nodes.Link;
import java.util.Optional;

/**
 * An agent's connection to a server. Each end closes by itself, and may be the only one to know.
 */
final class Connection implements Link {
  final Wire<ToServer> up;
  final Wire<ToAgent> down;
  private final VirtualAgent agent;
  private final VirtualServer server;
  private boolean closedByServer;

  Connection(VirtualAgent agent, VirtualServer server) {
    this.agent = agent;
    this.server = server;
    up = new Wire<>(agent, server, message -> server.receive(this, message));
    down = new Wire<>(server, agent, message -> agent.receive(this, message));
  }

  void closeByAgent() {
    up.hangUp(this::close);
  }

  @Override
  public void add(ToAgent message) {
    down.send(message);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    if (!closedByServer) {
      closedByServer = true;
      down.hangUp(() -> agent.hangUp(this));
      server.closed(this);
    }
  }

  @Override
  public boolean isClosing() {
    return closedByServer;
  }

  @Override
  public Optional<String> refusalToJoin(String node, Caller.Claim claim) {
    return Optional.empty();
  }

  @Override
  public Resources lendable() {
    return Resources.NONE;
  }
}
