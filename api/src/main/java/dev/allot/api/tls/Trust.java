package dev.allot.api.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Accepts a server whose key the pinned root vouches for. The root vouches only for the cluster's
 * servers, so the name by which one was reached does not matter.
 */
public final class Trust extends X509ExtendedTrustManager {
  private final String pin;

  private Trust(String pin) {
    this.pin = pin;
  }

  /** Trusts the token's pin alone; without a pin, the JDK's authorities and the host's name. */
  public static SSLContext of(String token) {
    Optional<String> pin = Pin.in(token);
    try {
      if (pin.isEmpty()) {
        return SSLContext.getDefault();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[0], new TrustManager[] {new Trust(pin.get())}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has TLS", e);
    }
  }

  /** If this failure is the refusal of a server's certificate, what to tell the user. */
  public static Optional<String> refusalIn(Throwable failure, String token) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return Optional.of(
            (Pin.in(token).isPresent()
                    ? Objects.toString(cause.getMessage())
                    : "no known authority vouches for its certificate under that name, and the"
                        + " token has no pin (use a new token, or add to this one the dot and the"
                        + " pin that end a new one)")
                + "; the token was not sent");
      }
    }
    return Optional.empty();
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    X509Certificate root =
        Arrays.stream(chain)
            .filter(certificate -> Pin.of(certificate).equals(pin))
            .findFirst()
            .orElseThrow(Trust::mismatch);
    // The handshake proves that the server holds the key of the first certificate, and no other.
    X509Certificate vouching =
        Arrays.stream(chain)
            .filter(certificate -> certificate.getPublicKey().equals(chain[0].getPublicKey()))
            .filter(certificate -> isSignedBy(root, certificate))
            .findFirst()
            .orElseThrow(Trust::mismatch);
    try {
      vouching.checkValidity();
    } catch (CertificateException e) {
      throw new CertificateException(
          "its certificate is valid from %s to %s, so its clock or this machine's is wrong"
              .formatted(vouching.getNotBefore().toInstant(), vouching.getNotAfter().toInstant()),
          e);
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("a pin is for servers");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  private static boolean isSignedBy(X509Certificate root, X509Certificate certificate) {
    try {
      certificate.verify(root.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static CertificateException mismatch() {
    return new CertificateException(
        "its certificate does not match the token's pin, so it is not a server of the cluster that"
            + " issued the token");
  }
}
