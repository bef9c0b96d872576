package dev.allot.api.tls;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** The certificates and keys in a PEM text. Errors name its source, and quote none of it. */
public final class Pem {
  private final String source;
  private final List<Object> objects = new ArrayList<>();

  Pem(String source, String text) throws IOException {
    this.source = source;
    // Joined files have byte order marks anywhere, and pasted ones are indented.
    String clean =
        text.replace("\uFEFF", "").lines().map(String::strip).collect(Collectors.joining("\n"));
    try (PEMParser parser = new PEMParser(new StringReader(clean))) {
      for (Object next = parser.readObject(); next != null; next = parser.readObject()) {
        objects.add(next);
      }
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw new IOException(source + " is damaged or cut short, and cannot be read as PEM", e);
    }
  }

  /** Encodes certificates and keys. */
  public static String of(Object... objects) {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      for (Object object : objects) {
        writer.writeObject(object);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** At least one. */
  List<X509Certificate> certificates() throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Object object : objects) {
      if (object instanceof X509CertificateHolder holder) {
        try {
          certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
        } catch (CertificateException e) {
          throw new IOException(source + " has a certificate that is not valid X.509", e);
        }
      }
    }
    if (certificates.isEmpty()) {
      throw new IOException(source + " has no certificate in PEM ('-----BEGIN CERTIFICATE-----')");
    }
    return certificates;
  }

  PrivateKey key() throws IOException {
    for (Object object : objects) {
      if (object instanceof PrivateKeyInfo key) {
        return new JcaPEMKeyConverter().getPrivateKey(key);
      } else if (object instanceof PEMKeyPair pair) {
        return new JcaPEMKeyConverter().getPrivateKey(pair.getPrivateKeyInfo());
      } else if (object instanceof PKCS8EncryptedPrivateKeyInfo
          || object instanceof PEMEncryptedKeyPair) {
        throw new IOException(
            "the key in " + source + " has a passphrase; 'openssl pkey' writes it without one");
      }
    }
    throw new IOException(source + " has no private key in PEM ('-----BEGIN PRIVATE KEY-----')");
  }
}
