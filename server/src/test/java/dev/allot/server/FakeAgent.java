package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.net.http.WebSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** Speaks the protocol on the real socket, and runs nothing: the test plays the tasks. */
final class FakeAgent implements WebSocket.Listener {
  private final BlockingQueue<ToAgent> inbox = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final Map<AttemptId, List<LogPiece>> logs = new HashMap<>();
  private final Set<AttemptId> ended = new HashSet<>();
  private final List<ToAgent.ReadLog> reads = new ArrayList<>();
  private final WebSocket socket;

  FakeAgent(Api api, String token) {
    socket = api.connect(token, this);
  }

  static ToServer.Hello hello(
      String node, int cpus, String identity, String cluster, AttemptId... attempts) {
    NodeSpec spec = new NodeSpec(node, Resources.of(Resources.CPU, cpus * 1000L), Map.of());
    return new ToServer.Hello(
        Protocol.VERSION,
        spec,
        Isolation.CGROUP_V2,
        identity,
        "secret",
        cluster,
        node + ".example",
        List.of(attempts),
        null);
  }

  synchronized void send(ToServer... messages) {
    sendText(Protocol.takeBatch(new ArrayDeque<>(List.of(messages))));
  }

  synchronized void sendText(String text) {
    socket.sendText(text, true).join();
  }

  /** The next message, which must be of this type. */
  <T extends ToAgent> T expect(Class<T> type) throws InterruptedException {
    ToAgent message = inbox.take();
    assertThat(message).isInstanceOf(type);
    return type.cast(message);
  }

  AttemptId expectRun() throws InterruptedException {
    return expect(ToAgent.Run.class).attempt();
  }

  /** Messages come in order, so the answer to a heartbeat shows that none was on its way. */
  void expectNothing() throws InterruptedException {
    send(new ToServer.Heartbeat());
    expect(ToAgent.Heartbeat.class);
  }

  /** Reports an exit, and waits for the acknowledgement. Other messages stay to be expected. */
  void exit(AttemptId attempt, int code, boolean afterSignal) {
    reportExit(attempt, code, afterSignal);
    awaitAcknowledged(attempt);
  }

  synchronized void reportExit(AttemptId attempt, int code, boolean afterSignal) {
    ended.add(attempt);
    answerReads();
    send(
        new ToServer.Exited(
            attempt, new Exit(code, afterSignal, System.currentTimeMillis(), ""), null));
  }

  void awaitAcknowledged(AttemptId attempt) {
    ServerFixture.eventually().until(() -> inbox.remove(new ToAgent.Acknowledged(attempt)));
  }

  synchronized void write(AttemptId attempt, LogPiece.Source source, String text) {
    logs.computeIfAbsent(attempt, _ -> new ArrayList<>())
        .add(new LogPiece(source, text.getBytes(UTF_8)));
    answerReads();
  }

  synchronized void cleanUp(AttemptId attempt) {
    logs.remove(attempt);
  }

  void disconnect() {
    socket.abort();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      Protocol.readToAgent(partial.toString()).forEach(this::receive);
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  private void receive(ToAgent message) {
    if (message instanceof ToAgent.ReadLog read) {
      Thread.startVirtualThread(() -> take(read));
    } else {
      inbox.add(message);
    }
  }

  private synchronized void take(ToAgent.ReadLog read) {
    reads.add(read);
    answerReads();
  }

  /** One piece to a chunk, with the piece's index as the cursor. */
  private void answerReads() {
    reads.removeIf(
        read -> {
          List<LogPiece> log = logs.getOrDefault(read.attempt(), List.of());
          boolean over = ended.contains(read.attempt());
          if (read.cursor() < log.size()) {
            send(
                new ToServer.LogChunk(
                    read.request(),
                    List.of(log.get((int) read.cursor())),
                    read.cursor() + 1,
                    ToServer.LogState.MORE));
          } else if (over || !read.follow()) {
            ToServer.LogState end =
                log.isEmpty() ? ToServer.LogState.GONE : ToServer.LogState.ENDED;
            send(
                new ToServer.LogChunk(
                    read.request(),
                    List.of(),
                    read.cursor(),
                    over ? end : ToServer.LogState.CAUGHT_UP));
          } else {
            return false;
          }
          return true;
        });
  }
}
