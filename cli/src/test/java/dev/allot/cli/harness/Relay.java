package dev.allot.cli.harness;

import dev.allot.api.agent.Protocol;
import dev.allot.api.client.Endpoint;
import io.javalin.Javalin;
import io.javalin.websocket.WsConfig;
import io.javalin.websocket.WsContext;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Stands between an agent and its server, and loses the messages that a test names. That holds both
 * at an exact point of the protocol, where either can be killed.
 */
public final class Relay implements AutoCloseable {
  private static final String UPSTREAM = "upstream";

  private final HttpClient http = HttpClient.newHttpClient();
  private final Set<Object> lost = ConcurrentHashMap.newKeySet();
  private final Supplier<Endpoint> server;
  private final Javalin javalin;
  private Predicate<Object> loses = _ -> false;

  public Relay(Supplier<Endpoint> server) {
    this.server = server;
    javalin =
        Javalin.create(config -> config.routes.ws(Protocol.PATH, this::configure))
            .start("127.0.0.1", 0);
  }

  public String url() {
    return "http://127.0.0.1:" + javalin.port();
  }

  public synchronized void lose(Predicate<Object> messages) {
    loses = messages;
    lost.clear();
  }

  /** Waits until so many different messages were lost since {@link #lose}. */
  public Set<Object> awaitLost(int count) {
    Sandbox.await().until(() -> lost.size() >= count);
    return Set.copyOf(lost);
  }

  @Override
  public void close() {
    javalin.stop();
    http.shutdownNow();
  }

  private void configure(WsConfig socket) {
    socket.onConnect(
        agent ->
            agent.attribute(
                UPSTREAM,
                http.newWebSocketBuilder()
                    .header("Authorization", "Bearer " + server.get().token())
                    .buildAsync(
                        URI.create("ws://" + server.get().url().getAuthority() + Protocol.PATH),
                        new Downstream(agent))
                    .exceptionally(_ -> null)
                    .join()));
    socket.onMessage(
        agent -> {
          if (agent.attribute(UPSTREAM) instanceof WebSocket upstream) {
            pass(
                Protocol.readToServer(agent.message()),
                batch -> upstream.sendText(batch, true).join());
          } else {
            agent.closeSession();
          }
        });
    socket.onClose(
        agent -> {
          if (agent.attribute(UPSTREAM) instanceof WebSocket upstream) {
            upstream.abort();
          }
        });
  }

  private void pass(List<?> messages, Consumer<String> onward) {
    Queue<Object> kept = new ArrayDeque<>();
    synchronized (this) {
      messages.forEach(message -> (loses.test(message) ? lost : kept).add(message));
    }
    while (!kept.isEmpty()) {
      onward.accept(Protocol.takeBatch(kept));
    }
  }

  private final class Downstream implements WebSocket.Listener {
    private final WsContext agent;
    private final StringBuilder partial = new StringBuilder();

    Downstream(WsContext agent) {
      this.agent = agent;
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
      partial.append(text);
      if (last) {
        pass(Protocol.readToAgent(partial.toString()), agent::send);
        partial.setLength(0);
      }
      from.request(1);
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      agent.closeSession();
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
      agent.closeSession();
    }
  }
}
