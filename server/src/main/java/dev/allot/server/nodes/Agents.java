package dev.allot.server.nodes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.storage.Storage;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Writer;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The server's end of {@link dev.allot.api.agent the agent protocol}. What agents say waits here
 * until a turn commits it, so a failed turn loses none of it. Only {@link #readLog}, {@link
 * #callTerminal}, {@link #usage}, {@link #isolation} and {@link #firstJoin} may be used off the
 * loop.
 */
public final class Agents implements Participant {
  /** Something that an agent said about an attempt. */
  record Report(Session from, AttemptId attempt, ToServer message) {
    Report {
      requireNonNull(attempt, "a report names no attempt");
    }
  }

  /** A later report of one kind on one attempt replaces the earlier, which bounds the backlog. */
  private record Topic(AttemptId attempt, Class<?> kind) {}

  /** The agent that a node's name belongs to. */
  private record Binding(String identity, String address) {}

  private final String cluster;
  private final long epoch;
  private final Storage storage;
  private final Map<String, Binding> bindings = new HashMap<>();
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();
  private final Map<Session, String> nodesBySession = new HashMap<>();
  private final Map<Session, ToServer.Hello> hellos = new LinkedHashMap<>();
  private final Map<Topic, Report> reports = new LinkedHashMap<>();
  private final CompletableFuture<Void> firstJoin = new CompletableFuture<>();

  /** Begins a new epoch, which the caller is to commit. */
  public Agents(Writer writer, Storage storage) {
    this.storage = storage;
    cluster = writer.setting("cluster").orElseGet(() -> UUID.randomUUID().toString());
    epoch = writer.counter("epoch") + 1;
    writer.set("cluster", cluster);
    writer.set("epoch", epoch);
    writer.forEach(
        "SELECT * FROM nodes",
        row ->
            bindings.put(row.text("name"), new Binding(row.text("identity"), row.text("address"))));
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

  private <T> CompletableFuture<T> ask(
      String node, Function<Session, CompletableFuture<T>> question) {
    Session session = sessions.get(node);
    return session == null
        ? CompletableFuture.failedFuture(new IOException(node + " is not connected"))
        : question.apply(session);
  }

  /** What a running attempt was last measured to use, if its node's agent has said. */
  public @Nullable Usage usage(String node, AttemptId attempt) {
    Session session = sessions.get(node);
    return session == null ? null : session.usages.get(attempt);
  }

  @Nullable Isolation isolation(String node) {
    Session session = sessions.get(node);
    return session == null ? null : session.isolation;
  }

  void estimated(Batch batch, Session session) {
    String node = nodesBySession.get(session);
    if (node != null && session.equals(sessions.get(node))) {
      batch.scheduler().setLendable(node, session.lendable);
    }
  }

  /** Passes on what an agent said of its storage, unless another has taken its place. */
  void tellStorage(Session session, BiConsumer<Storage, String> news) {
    String node = nodesBySession.get(session);
    if (node != null && session.equals(sessions.get(node))) {
      news.accept(storage, node);
    }
  }

  void greeted(Session session, ToServer.Hello hello) {
    if (!session.isClosing()) {
      hellos.put(session, hello);
    }
  }

  void reported(List<Report> more) {
    for (Report report : more) {
      // An agent that was not welcomed may have another cluster's attempts, with the same ids.
      if (nodesBySession.containsKey(report.from())) {
        reports.put(new Topic(report.attempt(), report.message().getClass()), report);
      }
    }
  }

  void disconnected(Batch batch, Session session) {
    hellos.remove(session);
    String node = nodesBySession.remove(session);
    if (node != null && sessions.remove(node, session)) {
      batch.scheduler().setReachable(node, false);
      storage.disconnected(node);
    }
  }

  @Override
  public void gather(Batch batch) {
    for (Report report : reports.values()) {
      switch (report.message()) {
        case ToServer.MasterPort port ->
            Attempts.setMasterPort(batch.writer(), port.attempt(), port.port());
        case ToServer.Checkpointed saved ->
            batch.scheduler().checkpointed(batch.now(), saved.attempt(), saved.savedAt());
        case ToServer.Exited exited -> {
          batch.scheduler().attemptEnded(batch.now(), exited.attempt(), exited.exit());
          if (exited.usage() != null) {
            Attempts.setUsage(batch.writer(), exited.attempt(), exited.usage());
          }
        }
        default -> throw new AssertionError(report);
      }
    }
    Map<String, String> joining = new HashMap<>();
    for (Session session : List.copyOf(hellos.keySet())) {
      try {
        join(batch, requireNonNull(hellos.get(session)), joining);
      } catch (Refusal refusal) {
        hellos.remove(session);
        session.refuse(refusal.getMessage());
      }
    }
  }

  @Override
  public void committed(Batch batch) {
    Orders orders =
        new Orders(batch, sessions::get, node -> requireNonNull(bindings.get(node)).address());
    hellos
        .values()
        .forEach(
            hello ->
                bindings.put(hello.node().name(), new Binding(hello.identity(), hello.address())));
    batch.events().forEach(orders::follow);
    for (Report report : reports.values()) {
      if (report.message() instanceof ToServer.Exited) {
        orders.send(report.from(), new ToAgent.Acknowledged(report.attempt()));
      } else if (report.message() instanceof ToServer.MasterPort) {
        orders.runRestOfGang(report.attempt());
      }
    }
    hellos.forEach((session, hello) -> welcome(orders, session, hello));
    orders.flush();
    reports.clear();
    hellos.clear();
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    sessions.forEach(
        (node, session) -> {
          restored.setReachable(node, true);
          restored.setLendable(node, session.lendable);
        });
    if (!(cause instanceof StoreFailure)) {
      // One of these may be what broke the turn. Their agents say it all again when they reconnect.
      hellos.keySet().forEach(Session::close);
      reports.values().forEach(report -> report.from().close());
      hellos.clear();
      reports.clear();
    }
  }

  /** {@code joining} has the identities that have taken a name in this turn. */
  private void join(Batch batch, ToServer.Hello hello, Map<String, String> joining) {
    String node = hello.node().name();
    if (hello.cluster() != null && !hello.cluster().equals(cluster)) {
      throw conflict(
          "the agent of node '"
              + node
              + "' belongs to another cluster; to join this one, give it a new data directory");
    }
    Binding bound = bindings.get(node);
    boolean replaces = bound != null && !bound.identity().equals(hello.identity());
    if ((replaces && sessions.containsKey(node))
        || !joining.getOrDefault(node, hello.identity()).equals(hello.identity())) {
      throw conflict(
          "another agent is connected as node '" + node + "'; give this one another name");
    } else if (replaces && !batch.scheduler().attemptsOn(node).isEmpty()) {
      throw conflict(
          "node '"
              + node
              + "' has unfinished tasks that this agent has no record of; start it with the node's"
              + " earlier data directory, or give it another name");
    }
    batch.scheduler().joinNode(batch.now(), hello.node());
    joining.put(node, hello.identity());
    if (!new Binding(hello.identity(), hello.address()).equals(bound)) {
      batch
          .writer()
          .execute(
              "INSERT INTO nodes VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE SET identity ="
                  + " excluded.identity, address = excluded.address",
              node,
              hello.identity(),
              hello.address());
    }
  }

  private void welcome(Orders orders, Session session, ToServer.Hello hello) {
    String node = hello.node().name();
    // Queued before anyone else can find the session, so that it is the first message.
    orders.send(session, new ToAgent.Welcome(cluster, epoch, Session.HEARTBEAT_MILLIS));
    nodesBySession.put(session, node);
    Session earlier = sessions.put(node, session);
    if (earlier != null) {
      earlier.close();
    }
    storage.connected(node, session::send);
    orders.converge(node, hello.attempts());
    firstJoin.complete(null);
  }

  private static Refusal conflict(String message) {
    return new Refusal(Refusal.Kind.CONFLICT, List.of(), message);
  }
}
