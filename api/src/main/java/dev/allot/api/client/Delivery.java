package dev.allot.api.client;

import static java.net.HttpURLConnection.HTTP_BAD_GATEWAY;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.allot.api.tls.Trust;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gets one request to the leader, in rounds of all servers, for as long as a takeover may last. A
 * request that a server may have acted on goes out again only if it is repeatable.
 */
final class Delivery {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final long PAUSE_MILLIS = 250;
  private static final Duration CALL_SILENCE = Duration.ofSeconds(2);

  /** A little more than a stream leaves between its blank lines. */
  private static final Duration STREAM_SILENCE = Duration.ofSeconds(6);

  private static final String RATE_LIMIT = "urn:allot:problem:rate-limit";

  record Reply(URI server, InputStream body) {}

  private final Endpoint endpoint;
  private final Transport transport;
  private final Request request;
  private final boolean streams;
  private final Map<URI, UnreachableException> troubles = new LinkedHashMap<>();
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();
  private boolean hasChoice;
  private boolean inDoubt;
  private boolean worthWaiting;

  Delivery(Endpoint endpoint, Transport transport, Request request, boolean streams) {
    this.endpoint = endpoint;
    this.transport = transport;
    this.request = request;
    this.streams = streams;
  }

  /**
   * @param servers in the order in which to try them
   * @param firstIsAwake whether the first has just answered, and needs no probe
   */
  Reply send(List<URI> servers, boolean firstIsAwake) {
    hasChoice = servers.size() > 1;
    try {
      for (boolean direct = firstIsAwake || !hasChoice; ; direct = !hasChoice) {
        troubles.clear();
        worthWaiting = false;
        Reply reply = round(servers, direct);
        if (reply != null) {
          return reply;
        } else if (!worthWaiting || System.nanoTime() - deadline > 0) {
          throw failure();
        }
        Thread.sleep(ThreadLocalRandom.current().nextLong(PAUSE_MILLIS, 2 * PAUSE_MILLIS));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnreachableException("the wait for " + endpoint + " was interrupted", inDoubt, e);
    }
  }

  private @Nullable Reply round(List<URI> servers, boolean direct) throws InterruptedException {
    Probes probes = new Probes(transport, servers, this::note);
    if (direct) {
      probes.skip(servers.getFirst());
    }
    Optional<URI> next = direct ? Optional.of(servers.getFirst()) : probes.next();
    for (; next.isPresent(); next = probes.next()) {
      URI server = next.get();
      try {
        return ask(server, probes);
      } catch (IOException e) {
        note(server, UnreachableException.broken(server, e));
      } catch (UnreachableException e) {
        note(server, e);
      }
    }
    return null;
  }

  private Reply ask(URI server, Probes probes) throws IOException, InterruptedException {
    while (true) {
      HttpURLConnection http =
          hasChoice
              ? new Watchdog(transport, server, CALL_SILENCE)
                  .await(() -> transport.send(server, request))
              : transport.send(server, request);
      int status = http.getResponseCode();
      if (status / 100 == 2) {
        InputStream body = http.getInputStream();
        Duration silence = streams ? STREAM_SILENCE : CALL_SILENCE;
        return new Reply(
            server, hasChoice ? new Watchdog(transport, server, silence).watch(body) : body);
      } else if (status == Endpoint.TO_LEADER) {
        throw redirected(server, http, probes);
      }
      Problem problem = problem(server, http, status);
      if (status == HTTP_UNAVAILABLE) {
        boolean standby = http.getHeaderField(Endpoint.STANDBY_HEADER) != null;
        // A stream's caller waits by itself, and tells the user why.
        worthWaiting |= standby || (!streams && http.getHeaderField("Retry-After") != null);
        throw new UnreachableException(problem.detail(), !standby, null);
      }
      Duration wait = Duration.ofSeconds(Math.max(1, http.getHeaderFieldInt("Retry-After", 1)));
      if (!problem.type().equals(RATE_LIMIT) || System.nanoTime() + wait.toNanos() - deadline > 0) {
        throw new ApiException(problem);
      }
      Thread.sleep(wait);
    }
  }

  private UnreachableException redirected(URI standby, HttpURLConnection http, Probes probes)
      throws IOException {
    String location = http.getHeaderField("Location");
    http.getInputStream().close();
    Optional<URI> leader = endpoint.leaderIn(standby, location);
    if (leader.isEmpty()) {
      return new UnreachableException(
          standby + " does not lead: " + Endpoint.notFollowed(location));
    }
    probes.prefer(leader.get());
    hasChoice = true;
    worthWaiting = true;
    return new UnreachableException(standby + " says that " + leader.get() + " leads");
  }

  private void note(URI server, UnreachableException trouble) {
    if (trouble.maybeDelivered() && !request.isRepeatable()) {
      throw trouble;
    }
    inDoubt |= trouble.maybeDelivered();
    // A server that is only overloaded looks like a frozen one.
    worthWaiting |= hasChoice && trouble.getCause() instanceof SocketTimeoutException;
    troubles.put(server, trouble);
  }

  private RuntimeException failure() {
    String all =
        troubles.values().stream()
            .map(Throwable::getMessage)
            .distinct()
            .collect(Collectors.joining("; "));
    boolean untrusted =
        troubles.values().stream()
            .allMatch(it -> Trust.refusalIn(it, endpoint.token()).isPresent());
    // Waiting does not cure a wrong certificate, so callers must not take it for an outage.
    return untrusted && !inDoubt
        ? new ApiException(
            new Problem(Problem.PLAIN, "Wrong certificate", HTTP_BAD_GATEWAY, all, null, null))
        : new UnreachableException(all, inDoubt, null);
  }

  private static Problem problem(URI server, HttpURLConnection http, int status)
      throws IOException {
    try (InputStream body = http.getErrorStream()) {
      if (body != null && String.valueOf(http.getContentType()).contains("problem+json")) {
        return Json.MAPPER.readValue(body, Problem.class);
      }
    }
    String detail = server + " answered with status " + status + "; is it an Allot server?";
    return new Problem(Problem.PLAIN, "Unexpected answer", status, detail, null, null);
  }
}
