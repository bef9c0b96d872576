package dev.allot.api.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Tells a slow server from a frozen one, whose kernel still holds the connection open. A slow one
 * answers a probe, and is waited for.
 *
 * @param silence how long a wait lasts before each probe
 */
record Watchdog(Transport transport, URI server, Duration silence) {
  <T> T await(Callable<T> exchange) throws IOException {
    FutureTask<T> task = new FutureTask<>(exchange);
    Thread.startVirtualThread(task);
    try {
      while (true) {
        try {
          return task.get(silence.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException slow) {
          if (!answers() && !task.isDone()) {
            throw new SocketTimeoutException("it has stopped answering");
          }
        }
      }
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case IOException broken -> broken;
        case RuntimeException unchecked -> throw unchecked;
        case null, default -> throw new IllegalStateException(e);
      };
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the wait was interrupted", e);
    } finally {
      // Interrupting a virtual thread closes the socket that it waits on.
      task.cancel(true);
    }
  }

  InputStream watch(InputStream in) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return await(in::read);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return await(() -> in.read(into, offset, length));
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  private boolean answers() {
    try {
      transport.probe(server);
      return true;
    } catch (UnreachableException e) {
      return false;
    }
  }
}
