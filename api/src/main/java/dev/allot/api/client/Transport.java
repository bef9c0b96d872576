package dev.allot.api.client;

import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Trust;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Single exchanges under one token's trust. {@link HttpURLConnection} starts far sooner than the
 * JDK's newer client.
 */
final class Transport {
  /** A server that says nothing for this long, to a question that costs it nothing, is frozen. */
  static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** Streams send a blank line every few seconds, so this bounds their silence too. */
  private static final Duration READ_TIMEOUT = Duration.ofMinutes(1);

  static {
    // Otherwise the JDK itself sends a POST again when the connection closes without an answer.
    // It reads this once, so nothing in the process may use HttpURLConnection before this class.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  private final String token;
  private @Nullable SSLSocketFactory sockets;

  Transport(String token) {
    this.token = token;
  }

  /** Connects to nothing. The JDK opens every jar to look for a handler of the first URL. */
  static void warmUp() {
    try {
      var _ = URI.create("http://127.0.0.1").toURL().openConnection(Proxy.NO_PROXY);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isFor(Endpoint endpoint) {
    return token.equals(endpoint.token());
  }

  /** Returns if the server says anything at all. No token is sent. */
  void probe(URI server) {
    try {
      HttpURLConnection http = open(server, "/healthz", PROBE_TIMEOUT, PROBE_TIMEOUT);
      try (InputStream body =
          http.getResponseCode() < 400 ? http.getInputStream() : http.getErrorStream()) {
        if (body != null) {
          // Read to the end, which leaves the connection for the next request.
          body.readNBytes(1 << 10);
        }
      }
    } catch (IOException e) {
      throw unreached(server, e);
    }
  }

  /** Returns once the answer's status and headers are there. */
  HttpURLConnection send(URI server, Request request) throws IOException {
    HttpURLConnection http =
        open(server, "/api/v1" + request.path(), CONNECT_TIMEOUT, READ_TIMEOUT);
    http.setRequestMethod(request.method());
    http.setRequestProperty("Authorization", "Bearer " + token);
    http.setRequestProperty("Accept", "application/json, */*");
    request.headers().forEach(http::setRequestProperty);
    byte[] body = request.body();
    if (body != null) {
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/json");
    }
    try {
      http.connect();
    } catch (IOException e) {
      throw unreached(server, e);
    }
    if (body != null) {
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    http.getResponseCode();
    return http;
  }

  private HttpURLConnection open(URI server, String path, Duration connect, Duration read)
      throws IOException {
    URL url = URI.create(server + path).toURL();
    if (Hosts.usesTls(server)) {
      // A new connection first takes the default, whose making reads all the JDK's authorities.
      HttpsURLConnection.setDefaultSSLSocketFactory(sockets());
    }
    // A proxy would see what is sent without TLS.
    HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    if (http instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets());
    }
    http.setConnectTimeout((int) connect.toMillis());
    http.setReadTimeout((int) read.toMillis());
    http.setInstanceFollowRedirects(false);
    return http;
  }

  /** Connections are reused only among requests that have the same factory. */
  private synchronized SSLSocketFactory sockets() {
    if (sockets == null) {
      sockets = Trust.of(token).getSocketFactory();
    }
    return sockets;
  }

  private UnreachableException unreached(URI server, IOException cause) {
    return Trust.refusalIn(cause, token)
        .map(why -> new UnreachableException("cannot trust " + server + ": " + why, false, cause))
        .orElseGet(
            () ->
                new UnreachableException(
                    "cannot reach " + server + ": " + UnreachableException.describe(cause),
                    false,
                    cause));
  }
}
