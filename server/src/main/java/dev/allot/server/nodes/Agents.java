package dev.allot.server.nodes;

import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.storage.Storage;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Writer;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins the {@link Fleet} to the loop, the store and storage, and puts questions to agents. Only
 * {@link #readLog}, {@link #callTerminal}, {@link #usage}, {@link #isolation} and {@link
 * #firstJoin} may be used off the loop. Each answer comes from the connection of the node that was
 * asked.
 */
public final class Agents implements Participant {
  private final Storage storage;
  private final Fleet<Session> fleet;
  private final CompletableFuture<Void> firstJoin = new CompletableFuture<>();

  /** Begins a new epoch, which the caller is to commit. */
  public Agents(Writer writer, Storage storage, Patience patience) {
    this.storage = storage;
    String cluster = writer.setting("cluster").orElseGet(() -> UUID.randomUUID().toString());
    long epoch = writer.counter("epoch") + 1;
    writer.set("cluster", cluster);
    writer.set("epoch", epoch);
    Fleet.Watcher<Session> watcher =
        new Fleet.Watcher<>() {
          @Override
          public void joined(String node, Session session) {
            storage.connected(node, session::send);
            firstJoin.complete(null);
          }

          @Override
          public void left(String node) {
            storage.disconnected(node);
          }
        };
    fleet = new Fleet<>(cluster, epoch, StoredTurn.bindings(writer), patience, watcher);
  }

  public CompletableFuture<Void> firstJoin() {
    return firstJoin;
  }

  /** One chunk of a log, or a failure if the node's agent cannot be asked. */
  public CompletableFuture<ToServer.LogChunk> readLog(
      String node, AttemptId attempt, long cursor, boolean follow) {
    return ask(node, session -> session.readLog(attempt, cursor, follow));
  }

  /** A terminal's answer, or a failure if the node's agent cannot be asked. */
  public CompletableFuture<TerminalAnswer> callTerminal(
      String node, AttemptId attempt, String name, TerminalCall call) {
    return ask(node, session -> session.callTerminal(attempt, name, call));
  }

  /** What a running attempt was last measured to use, if its node's agent has said. */
  public @Nullable Usage usage(String node, AttemptId attempt) {
    Session session = fleet.linkOf(node);
    return session == null ? null : session.usages.get(attempt);
  }

  @Nullable Isolation isolation(String node) {
    Session session = fleet.linkOf(node);
    return session == null ? null : session.isolation;
  }

  Fleet<Session> fleet() {
    return fleet;
  }

  /** Passes on what an agent said of its storage, under the name of its own node. */
  void tellStorage(Session session, BiConsumer<Storage, String> news) {
    fleet.nodeOf(session).ifPresent(node -> news.accept(storage, node));
  }

  @Override
  public long nextWake() {
    return fleet.nextWake();
  }

  @Override
  public void gather(Batch batch) {
    fleet.gather(new StoredTurn(batch));
  }

  @Override
  public void committed(Batch batch) {
    fleet.committed(new StoredTurn(batch));
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    fleet.rolledBack(restored, !(cause instanceof StoreFailure));
  }

  private <T> CompletableFuture<T> ask(
      String node, Function<Session, CompletableFuture<T>> question) {
    Session session = fleet.linkOf(node);
    return session == null
        ? CompletableFuture.failedFuture(new IOException(node + " is not connected"))
        : question.apply(session);
  }
}
