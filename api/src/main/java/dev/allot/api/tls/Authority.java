package dev.allot.api.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Set;
import java.util.UUID;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A root certificate with its key, which vouches for the ports of those who hold it. */
public final class Authority {
  /** The pin in every token depends on the root, so it outlasts the cluster. */
  private static final Duration ROOT_LIFE = Duration.ofDays(100 * 365);

  private static final Duration LEAF_LIFE = Duration.ofDays(90);
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final PrivateKey key;
  private final X509Certificate root;

  /** Takes what {@link #generate} returned. */
  public Authority(String source, String stored) throws IOException {
    Pem pem = new Pem(source, stored);
    key = pem.key();
    root = pem.certificates().getFirst();
  }

  /** A new root and its key, in PEM. */
  public static String generate() {
    KeyPair keys = newKeys();
    X500Principal name = new X500Principal("CN=Allot root " + UUID.randomUUID());
    try {
      X509v3CertificateBuilder draft =
          draft(name, name, keys.getPublic(), Instant.now(), ROOT_LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
      return Pem.of(sign(draft, keys.getPrivate()), new JcaPKCS8Generator(keys.getPrivate(), null));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a root certificate", e);
    }
  }

  public X509Certificate root() {
    return root;
  }

  /** A certificate for a port with this key, under these host names and addresses. */
  X509Certificate certify(PublicKey portKey, Set<String> hosts, Instant now) {
    GeneralName[] names =
        hosts.stream().map(Authority::nameOf).distinct().toArray(GeneralName[]::new);
    try {
      return sign(
          draft(
                  root.getSubjectX500Principal(),
                  new X500Principal("CN=Allot"),
                  portKey,
                  now,
                  LEAF_LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(root.getPublicKey())),
          key);
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate", e);
    }
  }

  static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has P-256", e);
    }
  }

  private static GeneralName nameOf(String host) {
    return Hosts.literal(host)
        .map(it -> new GeneralName(GeneralName.iPAddress, new DEROctetString(it.getAddress())))
        .orElseGet(() -> new GeneralName(GeneralName.dNSName, host));
  }

  private static X509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, PublicKey key, Instant now, Duration life)
      throws IOException, GeneralSecurityException {
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(128, RANDOM),
            Date.from(now.minus(CLOCK_SKEW)),
            Date.from(now.plus(life)),
            subject,
            key)
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws GeneralSecurityException, OperatorCreationException {
    return new JcaX509CertificateConverter()
        .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
  }
}
