package dev.allot.agent;

import dev.allot.api.agent.Protocol;
import dev.allot.api.client.Endpoint;
import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Pin;
import dev.allot.api.tls.Trust;
import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * Chooses which server to dial and when: each listed one in turn, and at once the leader that a
 * standby names. One thread uses it.
 */
final class Dialer implements AutoCloseable {
  /** Short, to get past a frozen server. It doubles, in case all are only busy. */
  private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(10);

  /** A standby has named the leader. */
  static final class Redirected extends IOException {
    private final URI leader;

    Redirected(URI leader) {
      super("it says that " + leader + " leads");
      this.leader = leader;
    }
  }

  private final Endpoint endpoint;
  private final HttpClient client;
  private URI server;
  private int turn;
  private boolean followed;
  private int failures;
  private int refusals;
  private int timeouts;
  private long outageNanos = System.nanoTime();

  Dialer(Endpoint endpoint) {
    this.endpoint = endpoint;
    server = endpoint.url();
    client =
        endpoint.urls().stream().anyMatch(Hosts::usesTls) || Pin.in(endpoint.token()).isPresent()
            ? builder().sslContext(Trust.of(endpoint.token())).build()
            : plainClient();
  }

  static HttpClient plainClient() {
    // A client must have a context, and even an empty one of the JDK's is slow to make.
    SSLContext none = new SSLContext(null, null, "none") {};
    return builder().sslContext(none).sslParameters(new SSLParameters()).build();
  }

  /** The one that is dialled now. */
  URI server() {
    return server;
  }

  /** Whether there is anywhere else to go. */
  boolean hasChoice() {
    return followed || endpoint.urls().size() > 1;
  }

  /** One server's refusal may be its own fault: it may be stale, or of another cluster. */
  boolean isRefusedByAll() {
    return refusals >= endpoint.urls().size();
  }

  /** Fails with an exception whose message is for the operator. */
  CompletableFuture<WebSocket> dial(WebSocket.Listener listener) {
    URI dialled = server;
    int laps = Math.min(timeouts / endpoint.urls().size(), 3);
    long millis = Math.min(FIRST_TIMEOUT.toMillis() << laps, LONGEST_TIMEOUT.toMillis());
    return client
        .newWebSocketBuilder()
        .header("Authorization", "Bearer " + endpoint.token())
        .connectTimeout(hasChoice() ? Duration.ofMillis(millis) : LONGEST_TIMEOUT)
        .buildAsync(
            URI.create(dialled.toString().replaceFirst("^http", "ws") + Protocol.PATH), listener)
        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(dialled, failure)));
  }

  /** Moves on from a connection that has ended, and returns the milliseconds to wait first. */
  long moveOn(Throwable why, boolean hadJoined) {
    if (why instanceof Redirected redirected && !followed) {
      server = redirected.leader;
      followed = true;
      return 0;
    } else if (hadJoined) {
      outageNanos = System.nanoTime();
      failures = refusals = timeouts = 0;
    }
    failures++;
    refusals += why instanceof Session.Refused ? 1 : 0;
    timeouts += why instanceof HttpTimeoutException ? 1 : 0;
    // A server that is not there was put to no trouble, so the next need not wait.
    boolean absent = why instanceof ConnectException || why instanceof HttpTimeoutException;
    boolean atOnce = absent && !followed && failures % endpoint.urls().size() != 0;
    boolean local = !Hosts.usesTls(server);
    // After a leader, the standby that named it is the best one to ask again.
    turn = followed ? turn : (turn + 1) % endpoint.urls().size();
    server = endpoint.urls().get(turn);
    followed = false;
    if (why instanceof Session.Refused && isRefusedByAll()) {
      return Backoff.refusedMillis(ThreadLocalRandom.current());
    }
    long outageMillis = (System.nanoTime() - outageNanos) / 1_000_000;
    return atOnce ? 0 : Backoff.millis(outageMillis, local, ThreadLocalRandom.current());
  }

  /** The address at which other nodes reach this one: the one that leads to the server. */
  String localAddress() throws IOException {
    InetSocketAddress remote =
        new InetSocketAddress(server.getHost(), Math.max(1, server.getPort()));
    if (remote.isUnresolved()) {
      throw new ConnectException("the host's name is unknown");
    }
    // Connecting a datagram socket consults the routing table and sends nothing.
    try (DatagramSocket socket = new DatagramSocket(null)) {
      socket.connect(remote);
      InetAddress local = socket.getLocalAddress();
      // A server with TLS has agents elsewhere, to which this machine's loopback means nothing.
      return Hosts.text(
          local.isLoopbackAddress() && Hosts.usesTls(server)
              ? Hosts.outward().stream().findFirst().orElse(local)
              : local);
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }

  private Throwable explain(URI dialled, Throwable wrapped) {
    Throwable failure = Objects.requireNonNullElse(wrapped.getCause(), wrapped);
    return switch (failure) {
      case WebSocketHandshakeException handshake -> explain(dialled, handshake.getResponse());
      case ConnectException _ -> new ConnectException("nothing answers there");
      default ->
          Trust.refusalIn(failure, endpoint.token())
              .<Throwable>map(why -> new Session.Refused("cannot trust " + dialled + ": " + why))
              .orElse(failure);
    };
  }

  private IOException explain(URI dialled, HttpResponse<?> answer) {
    String location = answer.headers().firstValue("Location").orElse(null);
    return switch (answer.statusCode()) {
      case 401, 403 -> new Session.Refused("the server does not accept the agent's token");
      case 503 -> new IOException("no server leads at present");
      case Endpoint.TO_LEADER ->
          endpoint
              .leaderIn(dialled, location)
              .<IOException>map(Redirected::new)
              .orElseGet(() -> new IOException(Endpoint.notFollowed(location)));
      default ->
          new IOException(
              "the server answered with HTTP status "
                  + answer.statusCode()
                  + (Hosts.usesTls(dialled) ? "" : " (one with TLS needs https://)"));
    };
  }

  private static HttpClient.Builder builder() {
    // Messages are handled on the thread that reads them, which saves a hand-over for each launch.
    return HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).executor(Runnable::run);
  }
}
