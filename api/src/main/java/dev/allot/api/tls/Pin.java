package dev.allot.api.tls;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.Certificate;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SHA-256 of the public key of a cluster's root certificate, in hexadecimal. A token carries it
 * after a dot, so that whoever holds the token can recognize the cluster's servers.
 */
public final class Pin {
  /** The store's setting that holds it, from the first time that a server has used TLS. */
  public static final String SETTING = "tls.pin";

  private static final char SEPARATOR = '.';

  private Pin() {}

  public static String of(Certificate root) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(root.getPublicKey().getEncoded()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  /** The token with this pin in place of any other. */
  public static String attach(String token, @Nullable String pin) {
    return pin == null ? token : secretOf(token) + SEPARATOR + pin;
  }

  /** The part of a token that proves who is calling. */
  public static String secretOf(String token) {
    int separator = token.indexOf(SEPARATOR);
    return separator < 0 ? token : token.substring(0, separator);
  }

  public static Optional<String> in(String token) {
    int separator = token.indexOf(SEPARATOR);
    return separator < 0 ? Optional.empty() : Optional.of(token.substring(separator + 1));
  }
}
