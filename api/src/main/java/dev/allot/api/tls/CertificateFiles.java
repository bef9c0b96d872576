package dev.allot.api.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** An operator's certificate with its issuers, and its key, in PEM. Both may be in one file. */
public record CertificateFiles(Path chain, Path key) {
  private static final int MAX_BYTES = 1 << 20;

  /**
   * Reads the files as they are now.
   *
   * @throws IOException with a message for the operator
   */
  public Identity load() throws IOException {
    List<X509Certificate> certificates = new ArrayList<>(read(chain).certificates());
    PrivateKey privateKey = read(key).key();
    for (X509Certificate certificate : certificates) {
      if (belongTogether(privateKey, certificate)) {
        certificates.remove(certificate);
        certificates.addFirst(certificate);
        return new Identity(privateKey, certificates);
      }
    }
    throw new IOException("the key in " + key + " belongs to no certificate in " + chain);
  }

  private static Pem read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a directory");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException(file + " is over 1 MiB, too large for a certificate or key");
      }
      return new Pem(file.toString(), new String(bytes, UTF_8));
    }
  }

  private static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> key.getAlgorithm();
              });
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException otherKindOfKey) {
      return false;
    }
  }
}
