package dev.allot.server;

import dev.allot.api.tls.Network;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.nodes.Patience;
import dev.allot.server.store.Postgres;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to start a {@link Server}.
 *
 * @param data the data directory, which is created if need be
 * @param port 0 takes a free one
 * @param queues replaces the stored queue tree, by force; null keeps it
 * @param awaitsAgent whether {@code /healthz} waits for an agent to join
 * @param retention how much finished work is remembered
 * @param store a database that other servers may share; null for SQLite in the data directory
 * @param network where the port listens
 * @param patience how long silent nodes are waited for
 */
public record ServerConfig(
    Path data,
    int port,
    @Nullable QueueConfig queues,
    boolean awaitsAgent,
    Retention retention,
    @Nullable Postgres store,
    Network network,
    Patience patience) {
  public static ServerConfig of(Path data, int port) {
    return new ServerConfig(
        data, port, null, false, Retention.DEFAULT, null, Network.LOOPBACK, Patience.DEFAULT);
  }

  public ServerConfig withQueues(@Nullable QueueConfig replacement) {
    return new ServerConfig(
        data, port, replacement, awaitsAgent, retention, store, network, patience);
  }

  public ServerConfig awaitingAgent() {
    return new ServerConfig(data, port, queues, true, retention, store, network, patience);
  }

  public ServerConfig withStore(@Nullable Postgres shared) {
    return new ServerConfig(data, port, queues, awaitsAgent, retention, shared, network, patience);
  }

  public ServerConfig withRetention(Retention kept) {
    return new ServerConfig(data, port, queues, awaitsAgent, kept, store, network, patience);
  }

  public ServerConfig on(Network where) {
    return new ServerConfig(data, port, queues, awaitsAgent, retention, store, where, patience);
  }

  public ServerConfig withPatience(Patience chosen) {
    return new ServerConfig(data, port, queues, awaitsAgent, retention, store, network, chosen);
  }
}
