package dev.allot.agent;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import io.javalin.Javalin;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.websocket.WsContext;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The server's end of the socket. It greets and answers heartbeats; a test says the rest. */
final class FakeServer implements AutoCloseable {
  static final String TOKEN = "secret";
  static final Duration PATIENCE = Duration.ofSeconds(60);

  volatile ToAgent greeting = new ToAgent.Welcome("cluster", 1, 60_000);
  volatile boolean answersHeartbeats = true;

  private final List<ToServer> inbox = new ArrayList<>();
  private final Javalin javalin;
  private volatile WsContext agent;

  FakeServer() {
    javalin =
        Javalin.create(
                config -> {
                  config.jetty.modifyWebSocketServletFactory(
                      factory -> factory.setMaxTextMessageSize(Protocol.MAX_BATCH_BYTES));
                  config.routes.wsBeforeUpgrade(
                      request -> {
                        if (!("Bearer " + TOKEN).equals(request.header("Authorization"))) {
                          throw new UnauthorizedResponse();
                        }
                      });
                  config.routes.ws(
                      Protocol.PATH, ws -> ws.onMessage(it -> receive(it, it.message())));
                })
            .start("127.0.0.1", 0);
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + javalin.port());
  }

  void send(ToAgent... messages) {
    agent.send(Protocol.takeBatch(new ArrayDeque<>(List.of(messages))));
  }

  void hangUp() {
    agent.closeSession();
  }

  <T extends ToServer> T take(Class<T> type) {
    return take(type, _ -> true);
  }

  /** Waits for a matching message and removes it. */
  synchronized <T extends ToServer> T take(Class<T> type, Predicate<T> matches) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() < deadline) {
      for (int i = 0; i < inbox.size(); i++) {
        if (type.isInstance(inbox.get(i)) && matches.test(type.cast(inbox.get(i)))) {
          return type.cast(inbox.remove(i));
        }
      }
      try {
        wait(1000);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
    throw new AssertionError("no " + type.getSimpleName() + " came, only " + inbox);
  }

  synchronized void discard(Class<? extends ToServer> type) {
    inbox.removeIf(type::isInstance);
  }

  /** What has come and was not taken, in order. */
  synchronized List<ToServer> untaken() {
    return List.copyOf(inbox);
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private synchronized void receive(WsContext from, String batch) {
    for (ToServer message : Protocol.readToServer(batch)) {
      if (message instanceof ToServer.Hello) {
        agent = from;
        send(greeting);
      } else if (message instanceof ToServer.Heartbeat && answersHeartbeats) {
        send(new ToAgent.Heartbeat());
      }
      inbox.add(message);
    }
    notifyAll();
  }
}
