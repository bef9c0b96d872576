package dev.allot.agent;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.Millis;
import java.io.IOException;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One WebSocket to a server. What is sent while a write is under way leaves as one batch. */
final class ServerLink implements WebSocket.Listener {
  private static final int PING_AFTER_SECONDS = 2;

  /** By then a frozen leader has lost its place to a standby. */
  private static final int FROZEN_AFTER_SECONDS = 5;

  private final Consumer<List<ToAgent>> listener;
  private final Consumer<Throwable> onBreak;
  private final Queue<ToServer> unsent = new ArrayDeque<>();
  private final CompletableFuture<Void> aborted = new CompletableFuture<>();
  private final AtomicBoolean stirred = new AtomicBoolean();
  private StringBuilder partial = new StringBuilder();
  private @Nullable WebSocket socket;
  private boolean writing;
  private volatile boolean greeted;
  private volatile long heardAtNanos = System.nanoTime();

  ServerLink(Consumer<List<ToAgent>> listener, Consumer<Throwable> onBreak) {
    this.listener = listener;
    this.onBreak = onBreak;
  }

  /** Returns at once. */
  void dial(Dialer dialer, Runnable onOpen) {
    boolean hasChoice = dialer.hasChoice();
    var _ =
        dialer
            .dial(this)
            .thenAccept(
                opened -> {
                  if (adopt(opened)) {
                    if (hasChoice) {
                      Thread.startVirtualThread(() -> watch(opened));
                    }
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
      aborted.complete(null);
      open = socket;
    }
    if (open != null) {
      open.abort();
    }
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    heardAtNanos = System.nanoTime();
    greeted = true;
    stirred.set(true);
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
  public @Nullable CompletionStage<?> onPong(WebSocket from, ByteBuffer payload) {
    stirred.set(true);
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
    if (aborted.isDone()) {
      opened.abort();
    }
    return !aborted.isDone();
  }

  /**
   * Notices a frozen server sooner than heartbeats would. Counts ticks, so that a pause of this
   * process is not taken for the server's, and only after the welcome, for which a crowd may queue.
   */
  private void watch(WebSocket open) {
    for (int silent = 0; !Futures.completes(aborted, Millis.SECOND); ) {
      silent = stirred.getAndSet(false) || !greeted ? 0 : silent + 1;
      if (silent == PING_AFTER_SECONDS) {
        var _ = open.sendPing(ByteBuffer.allocate(0));
      } else if (silent == FROZEN_AFTER_SECONDS) {
        onBreak.accept(new IOException("the server has stopped answering"));
      }
    }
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
