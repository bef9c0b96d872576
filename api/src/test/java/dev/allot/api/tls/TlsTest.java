package dev.allot.api.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.allot.api.client.ApiException;
import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Certificates and pins, in real handshakes on loopback. */
class TlsTest {
  @TempDir private Path directory;
  private final List<AutoCloseable> open = new ArrayList<>();
  private final List<String> tokensSeen = new CopyOnWriteArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Authority cluster;
  private Authority other;
  private String token;

  private record Port(URI url, Credentials credentials) {}

  @BeforeEach
  void makeRoots() throws IOException {
    cluster = new Authority("test", Authority.generate());
    other = new Authority("test", Authority.generate());
    token = Pin.attach("secret", Pin.of(cluster.root()));
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  @Test
  void onePinCoversEveryServerOfARoot() throws IOException {
    Port leader = serve(cluster, null, null);
    Port standby = serve(cluster, null, leader.url());

    assertThat(ask(standby, token)).isEqualTo("answer");
    assertThat(tokensSeen).containsExactly("Bearer " + token, "Bearer " + token);
  }

  @Test
  void aWrongCertificateIsAnErrorBeforeTheTokenIsSent() throws IOException {
    Port stranger = serve(other, null, null);

    assertThatThrownBy(() -> ask(stranger, token))
        .isInstanceOf(ApiException.class)
        .hasMessageContainingAll("does not match the token's pin", "the token was not sent");
    assertThatThrownBy(() -> ask(stranger, "secret")).hasMessageContaining("the token has no pin");
    assertThat(tokensSeen).isEmpty();
  }

  @Test
  void showingTheClustersCertificatesIsNoProofWithoutTheirKey() throws IOException {
    KeyPair keys = Authority.newKeys();
    X509Certificate real = certify(cluster, Authority.newKeys(), Instant.now());
    Path file =
        write(
            "all.pem",
            Pem.of(certify(other, keys, Instant.now()), real, cluster.root(), keyOf(keys)));
    Port stranger = serve(other, new CertificateFiles(file, file), null);

    assertThatThrownBy(() -> ask(stranger, token)).hasMessageContaining("does not match");
    assertThat(tokensSeen).isEmpty();
  }

  @Test
  void aPortRenewsItsOwnCertificate() throws IOException {
    Port port = serve(cluster, null, null);
    X509Certificate first = shownBy(port);

    port.credentials().refresh(Instant.now().plus(Duration.ofHours(1)));
    assertThat(shownBy(port)).isEqualTo(first);

    port.credentials().refresh(Instant.now().plus(Duration.ofDays(80)));
    assertThatThrownBy(() -> shownBy(port))
        .hasCauseInstanceOf(CertificateException.class)
        .hasMessageContaining("clock");

    port.credentials().refresh(Instant.now());
    assertThat(shownBy(port)).isNotEqualTo(first);
  }

  @Test
  void theOperatorsCertificateChangesUnderOnePinAndWarnsBeforeItExpires() throws Exception {
    KeyPair keys = Authority.newKeys();
    X509Certificate old = certify(other, keys, Instant.now().minus(Duration.ofDays(85)));
    Path file = write("all.pem", Pem.of(old, keyOf(keys)));
    Port port = serve(cluster, new CertificateFiles(file, file), null);
    assertThat(shownBy(port)).isEqualTo(old);
    assertThat(warnings).singleElement().asString().contains("expires at");

    KeyPairGenerator rsa = KeyPairGenerator.getInstance("RSA");
    rsa.initialize(2048);
    KeyPair next = rsa.generateKeyPair();
    X509Certificate fresh = certify(other, next, Instant.now());
    write("all.pem", Pem.of(fresh, keyOf(keys)));
    port.credentials().refresh(Instant.now());
    port.credentials().refresh(Instant.now());
    assertThat(shownBy(port)).isEqualTo(old);
    assertThat(warnings).hasSize(2).last().asString().contains("belongs to no certificate");

    write("all.pem", Pem.of(fresh, keyOf(next)));
    port.credentials().refresh(Instant.now());
    assertThat(shownBy(port)).isEqualTo(fresh);
  }

  @Test
  void filesAreReadAsPeopleSaveThemOrRefusedByName() throws IOException {
    KeyPair keys = Authority.newKeys();
    X509Certificate leaf = certify(other, keys, Instant.now());
    String chain = Pem.of(leaf, other.root());
    Path key = write("key.pem", Pem.of(keyOf(keys)));

    for (String text :
        List.of(
            "\uFEFF" + chain.replace("\n", "\r\n"),
            "subject=CN=Allot\n" + chain.indent(2).stripTrailing(),
            Pem.of(other.root(), leaf))) {
      assertThat(new CertificateFiles(write("chain.pem", text), key).load().chain())
          .containsExactly(leaf, other.root());
    }
    Path good = write("good.pem", chain);
    Path cut = write("cut.pem", chain.substring(0, 200));
    assertThatThrownBy(new CertificateFiles(cut, key)::load)
        .hasMessageContaining("cut.pem is damaged");
    assertThatThrownBy(new CertificateFiles(key, good)::load)
        .hasMessageContaining("key.pem has no certificate");
    assertThatThrownBy(new CertificateFiles(good, good)::load)
        .hasMessageContaining("good.pem has no private key");
  }

  @Test
  void onlyLoopbackGoesWithoutTls() {
    assertThat(Network.LOOPBACK.url(1)).hasToString("http://127.0.0.1:1");
    assertThat(Network.on(InetAddress.ofLiteral("0.0.0.0")).url(1)).hasScheme("https");
    assertThat(Network.on(InetAddress.ofLiteral("2001:db8::1")).url(1))
        .hasToString("https://[2001:db8:0:0:0:0:0:1]:1");
  }

  private Port serve(Authority root, CertificateFiles files, URI leader) throws IOException {
    Network network = new Network(Network.LOOPBACK.listen(), null, List.of(), files);
    Credentials credentials = new Credentials(network, root, directory, warnings::add);
    HttpsServer server = HttpsServer.create(new InetSocketAddress(network.listen(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(credentials.context()));
    server.createContext(
        "/api",
        exchange -> {
          try (exchange) {
            tokensSeen.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().set("Location", leader + "/api");
            exchange.sendResponseHeaders(leader == null ? 200 : 307, 0);
            exchange.getResponseBody().write("\"answer\"".getBytes(UTF_8));
          }
        });
    server.start();
    open.add(credentials);
    open.add(() -> server.stop(0));
    return new Port(URI.create("https://127.0.0.1:" + server.getAddress().getPort()), credentials);
  }

  private static String ask(Port port, String token) {
    return new Client(() -> new Endpoint(port.url(), token), _ -> {}).queueFile().asText();
  }

  private X509Certificate shownBy(Port port) throws IOException {
    try (SSLSocket socket =
        (SSLSocket)
            Trust.of(token)
                .getSocketFactory()
                .createSocket(Network.LOOPBACK.listen(), port.url().getPort())) {
      socket.startHandshake();
      return (X509Certificate) socket.getSession().getPeerCertificates()[0];
    }
  }

  private static X509Certificate certify(Authority root, KeyPair keys, Instant at) {
    return root.certify(keys.getPublic(), Set.of("localhost"), at);
  }

  private static JcaPKCS8Generator keyOf(KeyPair keys) throws IOException {
    return new JcaPKCS8Generator(keys.getPrivate(), null);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
