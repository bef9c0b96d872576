package dev.allot.api.tls;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a port listens, and how others know it. Off loopback it has TLS, whatever else is set.
 *
 * @param advertise the URL that others use, in which port 0 stands for the one that is open
 * @param names further host names for the certificate that Allot makes
 * @param files the operator's certificate, if there is one
 */
public record Network(
    InetAddress listen,
    @Nullable URI advertise,
    List<String> names,
    @Nullable CertificateFiles files) {
  public static final Network LOOPBACK = on(InetAddress.ofLiteral("127.0.0.1"));

  public static Network on(InetAddress listen) {
    return new Network(listen, null, List.of(), null);
  }

  public boolean usesTls() {
    return !listen.isLoopbackAddress()
        || files != null
        || (advertise != null && Hosts.usesTls(advertise));
  }

  /** The URL for others, once this port is open. */
  public URI url(int port) {
    if (advertise != null && advertise.getPort() != 0) {
      return advertise;
    }
    return URI.create((usesTls() ? "https://" : "http://") + host() + ":" + port);
  }

  /** For the operator, when the port cannot be opened. */
  public String cannotListen(int port) {
    return "cannot listen on port "
        + port
        + (listen.isLoopbackAddress() ? "" : " of " + Hosts.text(listen))
        + ", which is in use or not allowed; choose another";
  }

  /** Every name and address under which the port may be reached. */
  Set<String> allNames() {
    Set<String> all = new LinkedHashSet<>(List.of(host(), "localhost", "127.0.0.1", "::1"));
    all.addAll(names);
    (listen.isAnyLocalAddress() ? Hosts.outward() : List.of(listen))
        .forEach(address -> all.add(Hosts.text(address)));
    return all;
  }

  private String host() {
    if (advertise != null) {
      return advertise.getHost();
    }
    InetAddress address =
        listen.isAnyLocalAddress()
            ? Hosts.outward().stream().findFirst().orElse(LOOPBACK.listen)
            : listen;
    return address instanceof Inet6Address ? "[" + Hosts.text(address) + "]" : Hosts.text(address);
  }
}
