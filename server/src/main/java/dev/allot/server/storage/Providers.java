package dev.allot.server.storage;

import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.server.storage.StoredVolume.Pool;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What connected nodes have said of their providers. None of it outlasts a connection. */
final class Providers {
  private record Link(Consumer<ToAgent> agent, Map<String, ProviderState> states) {}

  private final Map<String, Link> links = new TreeMap<>();

  void connect(String node, Consumer<ToAgent> agent) {
    links.put(node, new Link(agent, new TreeMap<>()));
  }

  void disconnect(String node) {
    links.remove(node);
  }

  /** Returns whether the provider has just become ready. */
  boolean update(String node, ProviderState state) {
    Link link = links.get(node);
    ProviderState before = link == null ? null : link.states().put(state.name(), state);
    return state.ready() && (before == null || !before.ready());
  }

  /** A node that is not connected is told nothing, since it is asked when it is back. */
  void send(String node, ToAgent message) {
    Link link = links.get(node);
    if (link != null) {
      link.agent().accept(message);
    }
  }

  Set<String> nodes() {
    return links.keySet();
  }

  Collection<ProviderState> of(String node) {
    Link link = links.get(node);
    return link == null ? List.of() : link.states().values();
  }

  /** The pool's provider, if it takes operations. */
  @Nullable ProviderState ready(Pool pool) {
    ProviderState state = stateOf(pool);
    return state != null && state.ready() ? state : null;
  }

  boolean isReported(Pool pool) {
    return stateOf(pool) != null;
  }

  /** Whether a connected node may be about to offer more pools. */
  boolean anyStarting() {
    return links.values().stream()
        .map(link -> link.states().values())
        .anyMatch(states -> states.isEmpty() || !states.stream().allMatch(ProviderState::ready));
  }

  /** A sentence on why the pool's provider takes no operations, or null if it does. */
  @Nullable String obstacle(Pool pool) {
    if (!links.containsKey(pool.node())) {
      return "Its node " + pool.node() + " is not connected.";
    }
    return ready(pool) != null
        ? null
        : "Provider " + pool.provider() + " on node " + pool.node() + " is not ready.";
  }

  private @Nullable ProviderState stateOf(Pool pool) {
    Link link = links.get(pool.node());
    return link == null ? null : link.states().get(pool.provider());
  }
}
