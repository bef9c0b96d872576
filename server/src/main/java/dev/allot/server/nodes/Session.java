package dev.allot.server.nodes;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.Resources;
import dev.allot.server.access.Caller;
import dev.allot.server.support.Bell;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One agent's connection. Its own thread encodes and sends, so the loop never waits for it. */
final class Session implements Link {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final long SILENCE_MILLIS = Protocol.HEARTBEAT_MILLIS * Protocol.MISSED_HEARTBEATS;

  private final org.eclipse.jetty.websocket.api.Session socket;
  private final Caller caller;
  private final ConcurrentLinkedQueue<ToAgent> outbox = new ConcurrentLinkedQueue<>();
  private final Bell bell = new Bell();
  private final Questions<ToServer.LogChunk> logReads =
      new Questions<>(Protocol.LOG_WAIT_MILLIS + SILENCE_MILLIS);
  private final Questions<TerminalAnswer> terminalCalls =
      new Questions<>(TerminalCall.WAIT_MILLIS + SILENCE_MILLIS);
  private volatile long lastHeard = System.nanoTime();
  private volatile boolean closing;

  // What the agent has said of its node. None of it outlasts the connection.
  final Map<AttemptId, Usage> usages = new ConcurrentHashMap<>();
  volatile @Nullable Isolation isolation;
  volatile Resources lendable = Resources.NONE;

  Session(org.eclipse.jetty.websocket.api.Session socket, Caller caller) {
    this.socket = socket;
    this.caller = caller;
  }

  /** Starts sending. {@code whenClosed} runs once, however the connection ends. */
  void start(Runnable whenClosed) {
    Thread.ofVirtual()
        .name("allot-session")
        .start(
            () -> {
              try (var _ = caller.whenRevoked(this::close)) {
                sendUntilClosed();
                socket.close(StatusCode.NORMAL, null, Callback.NOOP);
              } catch (ExecutionException
                  | TimeoutException
                  | InterruptedException
                  | RuntimeException e) {
                LOG.debug("An agent's connection broke", e);
                socket.disconnect();
              } finally {
                closing = true;
                logReads.cancelAll();
                terminalCalls.cancelAll();
                whenClosed.run();
              }
            });
  }

  @Override
  public void add(ToAgent message) {
    if (message instanceof ToAgent.Refused refused) {
      LOG.warn("An agent was refused: {}", refused.reason());
    }
    outbox.add(message);
  }

  @Override
  public void flush() {
    bell.ring();
  }

  void send(ToAgent message) {
    add(message);
    flush();
  }

  @Override
  public void close() {
    closing = true;
    flush();
  }

  void refuse(String reason) {
    add(new ToAgent.Refused(reason));
    close();
  }

  @Override
  public boolean isClosing() {
    return closing;
  }

  @Override
  public Optional<String> refusalToJoin(String node, Caller.Claim claim) {
    return caller.refusalToJoin(node, claim);
  }

  @Override
  public Resources lendable() {
    return lendable;
  }

  void heard() {
    lastHeard = System.nanoTime();
  }

  CompletableFuture<ToServer.LogChunk> readLog(AttemptId attempt, long cursor, boolean follow) {
    return logReads.ask(request -> send(new ToAgent.ReadLog(request, attempt, cursor, follow)));
  }

  void answerLogRead(ToServer.LogChunk chunk) {
    logReads.answer(chunk.request(), chunk);
  }

  CompletableFuture<TerminalAnswer> callTerminal(
      AttemptId attempt, String name, TerminalCall call) {
    return terminalCalls.ask(
        request -> send(new ToAgent.CallTerminal(request, attempt, name, call)));
  }

  void answerTerminalCall(ToServer.TerminalAnswered answered) {
    terminalCalls.answer(answered.request(), answered.answer());
  }

  private void sendUntilClosed() throws ExecutionException, TimeoutException, InterruptedException {
    boolean last = false;
    while (!last) {
      bell.await(Protocol.HEARTBEAT_MILLIS);
      if (System.nanoTime() - lastHeard > TimeUnit.MILLISECONDS.toNanos(SILENCE_MILLIS)) {
        throw new TimeoutException("the agent is silent");
      }
      last = closing;
      while (!outbox.isEmpty()) {
        Callback.Completable sent = new Callback.Completable();
        socket.sendText(Protocol.takeBatch(outbox), sent);
        sent.get(SILENCE_MILLIS, TimeUnit.MILLISECONDS);
      }
    }
  }
}
