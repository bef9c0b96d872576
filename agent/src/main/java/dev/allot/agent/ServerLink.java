package dev.allot.agent;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** One WebSocket to a server. What is sent while a write is under way leaves as one batch. */
final class ServerLink implements WebSocket.Listener {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private final Consumer<List<ToAgent>> listener;
  private final Consumer<Throwable> onBreak;
  private final Queue<ToServer> unsent = new ArrayDeque<>();
  private StringBuilder partial = new StringBuilder();
  private @Nullable WebSocket socket;
  private boolean writing;
  private boolean aborted;
  private volatile long heardAtNanos = System.nanoTime();

  ServerLink(Consumer<List<ToAgent>> listener, Consumer<Throwable> onBreak) {
    this.listener = listener;
    this.onBreak = onBreak;
  }

  /** A client that can reach these servers. */
  static HttpClient newClient(List<URI> servers) {
    // Messages are handled on the thread that reads them, which saves a hand-over for each launch.
    HttpClient.Builder builder =
        HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).executor(Runnable::run);
    if (servers.stream().allMatch(server -> "http".equals(server.getScheme()))) {
      try {
        // A blank context, since the default one takes 150 ms to read certificates.
        builder.sslContext(SSLContext.getInstance("TLS")).sslParameters(new SSLParameters());
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("every JDK has TLS", e);
      }
    }
    return builder.build();
  }

  /** Returns at once. */
  void dial(HttpClient client, URI server, String token, Runnable onOpen) {
    String base = server.toString().replaceFirst("(?i)^http", "ws").replaceFirst("/+$", "");
    var _ =
        client
            .newWebSocketBuilder()
            .header("Authorization", "Bearer " + token)
            .connectTimeout(CONNECT_TIMEOUT)
            .buildAsync(URI.create(base + Protocol.PATH), this)
            .thenAccept(
                opened -> {
                  if (adopt(opened)) {
                    onOpen.run();
                  }
                })
            .exceptionally(this::fail);
  }

  long silentMillis() {
    return (System.nanoTime() - heardAtNanos) / 1_000_000;
  }

  void send(List<ToServer> messages) {
    synchronized (this) {
      unsent.addAll(messages);
      if (writing) {
        return;
      }
      writing = true;
    }
    write();
  }

  void abort() {
    WebSocket open;
    synchronized (this) {
      aborted = true;
      open = socket;
    }
    if (open != null) {
      open.abort();
    }
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    heardAtNanos = System.nanoTime();
    partial.append(text);
    if (partial.length() > Protocol.MAX_BATCH_BYTES) {
      throw new IllegalArgumentException("the server's message is too long");
    } else if (last) {
      String batch = partial.toString();
      partial = new StringBuilder();
      listener.accept(Protocol.readToAgent(batch));
    }
    from.request(1);
    return null;
  }

  @Override
  public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    onBreak.accept(new IOException("the server closed the connection"));
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    onBreak.accept(error);
  }

  private synchronized boolean adopt(WebSocket opened) {
    socket = opened;
    if (aborted) {
      opened.abort();
    }
    return !aborted;
  }

  private void write() {
    while (true) {
      WebSocket open;
      String batch;
      synchronized (this) {
        open = socket;
        if (open == null || unsent.isEmpty()) {
          writing = false;
          return;
        }
        batch = Protocol.takeBatch(unsent);
      }
      CompletableFuture<WebSocket> sent = open.sendText(batch, true);
      if (!sent.isDone() || sent.isCompletedExceptionally()) {
        var _ = sent.thenRun(this::write).exceptionally(this::fail);
        return;
      }
    }
  }

  private @Nullable Void fail(Throwable wrapped) {
    onBreak.accept(Objects.requireNonNullElse(wrapped.getCause(), wrapped));
    return null;
  }
}
