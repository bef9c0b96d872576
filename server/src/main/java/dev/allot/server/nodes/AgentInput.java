package dev.allot.server.nodes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToServer;
import dev.allot.api.format.Fields;
import dev.allot.api.format.ServingKeys;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.service.Serving;

/** Checks what agents say, so that a broken one cannot fail the loop's turns. */
final class AgentInput {
  private static final int MAX_MESSAGE = 1000;
  private static final int MAX_PORT = 65_535;

  private AgentInput() {}

  static ProviderState checked(ProviderState state) {
    Fields.name(Value.of("provider", state.name()));
    requireNonNull(state.version(), "a provider has no version");
    state.operations().forEach(id -> requireNonNull(id, "an operation has no id"));
    state.disks().forEach(disk -> requireNonNull(disk.id(), "a disk has no id"));
    for (ProviderState.Pool pool : state.pools()) {
      Fields.name(Value.of("profile", pool.profile()));
      requireNonNull(pool.forms(), "a pool has no forms");
    }
    return state;
  }

  static ToServer.Ports checked(ToServer.Ports assigned) {
    if (assigned.ports().size() > Serving.MAX_PORTS
        || !assigned.ports().keySet().stream().allMatch(ServingKeys::isPortName)
        || !assigned.ports().values().stream().allMatch(port -> port > 0 && port <= MAX_PORT)) {
      throw new IllegalArgumentException("an attempt's ports are malformed");
    }
    return assigned;
  }

  /** A plugin wrote the message, which is stored and shown. */
  static Operation.Status checked(ToServer.OperationEnded ended) {
    requireNonNull(ended.provider(), "a status names no provider");
    Operation.Status status = ended.status();
    return new Operation.Status(
        requireNonNull(status.operation(), "a status names no operation"),
        requireNonNull(status.outcome(), "a status has no outcome"),
        shown(status.message()));
  }

  /** Text from a node, as it may be stored and shown. */
  static String shown(String text) {
    return Texts.printable(text.substring(0, Math.min(text.length(), MAX_MESSAGE)));
  }
}
