package dev.allot.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.DetectorConnectionFactory;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;

/** Tells whoever speaks anything but TLS what is wrong, unread, and hangs up. */
final class TlsOnly extends DetectorConnectionFactory {
  private static final Problem PROBLEM =
      new Problem(
          Problem.PLAIN,
          "Bad Request",
          400,
          "this port has TLS; its URL begins with https://",
          null,
          null);

  TlsOnly(SslConnectionFactory tls) {
    super(tls);
  }

  @Override
  protected void nextProtocol(Connector connector, EndPoint peer, ByteBuffer received) {
    String body = new String(Json.bytes(PROBLEM), UTF_8);
    String answer =
        String.join(
            "\r\n",
            "HTTP/1.1 400 Bad Request",
            "Content-Type: application/problem+json",
            "Content-Length: " + body.length(),
            "Connection: close",
            "",
            body);
    peer.write(Callback.from(peer::close), UTF_8.encode(answer));
  }
}
