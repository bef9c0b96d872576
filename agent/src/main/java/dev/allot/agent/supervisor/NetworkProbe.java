package dev.allot.agent.supervisor;

import dev.allot.api.service.HealthCheck;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Connects to one of a task's own ports. Each check has a virtual thread, whose socket closes when
 * it is interrupted. Of the answer, only the status is passed on.
 */
record NetworkProbe(HealthCheck check, int port, Executor loop) implements Probe {
  private static final String HOST = "127.0.0.1";

  @Override
  public Runnable start(Consumer<Optional<String>> verdict) {
    Thread thread =
        Thread.startVirtualThread(
            () -> {
              Optional<String> fault = ask();
              loop.execute(() -> verdict.accept(fault));
            });
    return thread::interrupt;
  }

  private Optional<String> ask() {
    try {
      if (check.kind() == HealthCheck.Kind.TCP) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
          socket.connect(new InetSocketAddress(InetAddress.ofLiteral(HOST), port));
          return Optional.empty();
        }
      }
      int status = get();
      return status / 100 == 2
          ? Optional.empty()
          : Optional.of(status < 0 ? "the answer was not HTTP" : "the status was " + status);
    } catch (SocketException e) {
      return Optional.of(HOST + ":" + port + ": " + e.getMessage());
    } catch (IOException | IllegalArgumentException e) {
      return Optional.of("the answer was not HTTP");
    }
  }

  private int get() throws IOException {
    // The slash is written here, so that no path can run on into the host.
    URI url = URI.create("http://" + HOST + ":" + port + "/" + check.path().substring(1));
    var request = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    try {
      request.setInstanceFollowRedirects(false);
      request.setRequestProperty("Connection", "close");
      request.setRequestProperty("User-Agent", "allot-health");
      return request.getResponseCode();
    } finally {
      request.disconnect();
    }
  }
}
