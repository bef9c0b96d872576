package dev.allot.api.tls;

import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What can be known of addresses without asking a name server. */
public final class Hosts {
  private Hosts() {}

  /** No name but {@code localhost} counts, since a name server could send any other elsewhere. */
  public static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || literal(host).filter(InetAddress::isLoopbackAddress).isPresent();
  }

  public static boolean usesTls(URI url) {
    return "https".equals(url.getScheme());
  }

  /** Empty for a name. */
  public static Optional<InetAddress> literal(String host) {
    try {
      return Optional.of(InetAddress.ofLiteral(host));
    } catch (IllegalArgumentException name) {
      return Optional.empty();
    }
  }

  /** Without the scope, which means nothing on another machine. */
  public static String text(InetAddress address) {
    return address.getHostAddress().replaceFirst("%.*", "");
  }

  /** This machine's addresses that others may reach: IPv4 first, then the oldest interface's. */
  public static List<InetAddress> outward() {
    List<InetAddress> addresses = new ArrayList<>();
    try {
      List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
      devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
      for (NetworkInterface device : devices) {
        if (device.isUp() && !device.isLoopback()) {
          device.inetAddresses().filter(it -> !it.isLinkLocalAddress()).forEach(addresses::add);
        }
      }
    } catch (SocketException e) {
      throw new UncheckedIOException("cannot list this machine's addresses", e);
    }
    addresses.sort(Comparator.comparing(address -> address instanceof Inet6Address));
    return addresses;
  }
}
