package dev.allot.cli.connect;

import dev.allot.api.client.Endpoint;
import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Pem;
import dev.allot.api.tls.Pin;
import dev.allot.api.tls.Trust;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import picocli.CommandLine.Command;

/** {@code allot certificate}. */
@Command(
    name = "certificate",
    description = "Print the cluster's root certificate, for curl, Prometheus and browsers.",
    footer = {
      "",
      "It comes from a server, and is checked against the pin in your token.",
      "",
      "Example:",
      "  allot certificate > allot-ca.pem"
    })
public final class CertificateCommand implements Runnable {
  private static final int TIMEOUT_MILLIS = 10_000;

  @Override
  public void run() {
    Endpoint cluster = Connection.endpoint().get();
    List<URI> servers = cluster.urls().stream().filter(Hosts::usesTls).toList();
    if (servers.isEmpty()) {
      throw Failure.failed(cluster + " has no TLS, and so no certificate");
    }
    String pin =
        Pin.in(cluster.token())
            .orElseThrow(() -> Failure.failed("the token has no pin to check a certificate by"));
    List<String> troubles = new ArrayList<>();
    for (URI server : servers) {
      try {
        Certificate root = rootOf(server, cluster.token(), pin);
        Terminal.print(Pem.of(root).lines().toList());
        return;
      } catch (IOException e) {
        troubles.add(server + ": " + Trust.refusalIn(e, cluster.token()).orElse(e.getMessage()));
      }
    }
    throw Failure.failed(String.join("; ", troubles));
  }

  private static Certificate rootOf(URI server, String token, String pin) throws IOException {
    HttpsURLConnection https = (HttpsURLConnection) server.toURL().openConnection(Proxy.NO_PROXY);
    https.setSSLSocketFactory(Trust.of(token).getSocketFactory());
    https.setConnectTimeout(TIMEOUT_MILLIS);
    https.setReadTimeout(TIMEOUT_MILLIS);
    try {
      https.connect();
      return Arrays.stream(https.getServerCertificates())
          .filter(certificate -> Pin.of(certificate).equals(pin))
          .findFirst()
          .orElseThrow();
    } finally {
      https.disconnect();
    }
  }
}
