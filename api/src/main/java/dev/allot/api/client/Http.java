package dev.allot.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Requests to whichever of a cluster's servers leads, beginning with the one that led last. */
final class Http {
  /** For this long after an answer, the next request goes to the same server without a probe. */
  private static final Duration AWAKE = Duration.ofSeconds(1);

  private record Leader(Endpoint of, URI url, long answeredAtNanos) {}

  private final Supplier<Endpoint> endpoint;
  private volatile @Nullable Leader leader;
  private @Nullable Transport transport;

  Http(Supplier<Endpoint> endpoint) {
    this.endpoint = endpoint;
  }

  <T> T call(
      String method,
      String path,
      Map<String, String> headers,
      byte @Nullable [] body,
      Class<T> type) {
    Delivery.Reply reply = send(new Request(method, path, headers, body), false);
    try (InputStream answer = reply.body()) {
      return Json.MAPPER.readValue(answer, type);
    } catch (IOException e) {
      throw UnreachableException.broken(reply.server(), e);
    }
  }

  /** Hands over each line until {@code wantsMore} says no; an earlier end is a broken stream. */
  <T> void stream(String path, Class<T> type, Predicate<T> wantsMore) {
    Delivery.Reply reply = send(new Request("GET", path, Map.of(), null), true);
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(reply.body(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank() && !wantsMore.test(Json.MAPPER.readValue(line, type))) {
          return;
        }
      }
      throw new IOException("the stream ended early");
    } catch (IOException e) {
      throw UnreachableException.broken(reply.server(), e);
    }
  }

  private Delivery.Reply send(Request request, boolean streams) {
    Endpoint cluster = endpoint.get();
    LinkedHashSet<URI> servers = new LinkedHashSet<>(cluster.urls());
    Leader last = leader;
    boolean awake = false;
    if (last != null && last.of().urls().equals(cluster.urls())) {
      servers.addFirst(last.url());
      awake = System.nanoTime() - last.answeredAtNanos() < AWAKE.toNanos();
    }
    Delivery.Reply reply =
        new Delivery(cluster, transportFor(cluster), request, streams)
            .send(List.copyOf(servers), awake);
    leader = new Leader(cluster, reply.server(), System.nanoTime());
    return reply;
  }

  private synchronized Transport transportFor(Endpoint cluster) {
    if (transport == null || !transport.isFor(cluster)) {
      transport = new Transport(cluster.token());
    }
    return transport;
  }
}
