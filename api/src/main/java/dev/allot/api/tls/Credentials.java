package dev.allot.api.tls;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * What a port shows in a handshake, kept fresh for as long as it is open.
 *
 * <p>The chain always ends with the root's certificate for the port's key, and the root. The
 * operator's chain, if there is one, goes before those and supplies the key. A browser follows the
 * operator's and a token's pin the root's, so the operator's can change without touching a token.
 */
public final class Credentials implements AutoCloseable {
  /** Where the root is left, in the data directory, for programs that cannot use a pin. */
  public static final String ROOT_FILE = "ca.pem";

  private static final Duration RENEWAL = Duration.ofDays(1);
  private static final Duration NOTICE = Duration.ofDays(14);

  private final Network network;
  private final Authority authority;
  private final Consumer<String> warn;
  private final KeyPair ownKeys = Authority.newKeys();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private @Nullable Identity supplied;
  private Instant renewedAt = Instant.now();
  private String trouble = "";
  private volatile Identity shown;

  /**
   * Also writes {@link #ROOT_FILE}.
   *
   * @throws IOException with a message for the operator
   */
  public Credentials(Network network, Authority authority, Path data, Consumer<String> warn)
      throws IOException {
    this.network = network;
    this.authority = authority;
    this.warn = warn;
    supplied = network.files() == null ? null : network.files().load();
    shown = renew(renewedAt);
    Files.writeString(data.resolve(ROOT_FILE), Pem.of(authority.root()));
    var _ = timer.scheduleWithFixedDelay(() -> refresh(Instant.now()), 1, 1, TimeUnit.MINUTES);
  }

  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {new Keys()}, new TrustManager[0], null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has TLS", e);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  synchronized void refresh(Instant now) {
    try {
      // A clock that was set back needs a new certificate too.
      if (reload() || Duration.between(renewedAt, now).abs().compareTo(RENEWAL) >= 0) {
        shown = renew(now);
        renewedAt = now;
      }
    } catch (RuntimeException e) {
      warn.accept("Cannot renew the certificate: " + e);
    }
  }

  /** Returns whether the operator's files have changed. */
  private boolean reload() {
    Identity before = supplied;
    try {
      supplied = network.files() == null ? null : network.files().load();
      trouble = "";
    } catch (IOException e) {
      if (!trouble.equals(e.toString())) {
        trouble = e.toString();
        warn.accept(
            "Keeping the present certificate, as its files are unusable: " + e.getMessage());
      }
    }
    return supplied != null && !supplied.equals(before);
  }

  private Identity renew(Instant now) {
    List<X509Certificate> chain = new ArrayList<>();
    if (supplied != null) {
      supplied.chain().forEach(certificate -> warnOfExpiry(certificate, now));
      chain.addAll(supplied.chain());
    }
    chain.add(
        authority.certify(
            supplied == null ? ownKeys.getPublic() : supplied.certificate().getPublicKey(),
            network.allNames(),
            now));
    chain.add(authority.root());
    return new Identity(supplied == null ? ownKeys.getPrivate() : supplied.key(), chain);
  }

  private void warnOfExpiry(X509Certificate certificate, Instant now) {
    Instant end = certificate.getNotAfter().toInstant();
    if (end.isBefore(now.plus(NOTICE))) {
      warn.accept(
          "The certificate of %s %s at %s; replace its files, which are read every minute"
              .formatted(
                  certificate.getSubjectX500Principal(),
                  end.isBefore(now) ? "expired" : "expires",
                  end));
    }
  }

  /** Offers the one key that is current. */
  private final class Keys extends X509ExtendedKeyManager {
    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal[] issuers, SSLEngine engine) {
      return aliasFor(keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
      return aliasFor(keyType);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return shown.chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return shown.key();
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
      return aliasFor(keyType) == null ? new String[0] : new String[] {keyType};
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return null;
    }

    private @Nullable String aliasFor(String keyType) {
      return shown.key().getAlgorithm().equals(keyType) ? keyType : null;
    }
  }
}
