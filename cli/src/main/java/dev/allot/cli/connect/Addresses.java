package dev.allot.cli.connect;

import dev.allot.api.tls.Hosts;
import dev.allot.cli.terminal.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Servers' addresses as people type them. {@code source} is the option or variable. */
public final class Addresses {
  public static final int DEFAULT_PORT = 7470;

  private Addresses() {}

  /** One or more, with commas. */
  public static List<URI> list(String source, String text) {
    List<URI> urls =
        Arrays.stream(text.split(",", -1))
            .filter(part -> !part.isBlank())
            .map(part -> url(source, part, DEFAULT_PORT))
            .toList();
    if (urls.isEmpty()) {
      throw notAnAddress(source);
    }
    return urls;
  }

  /** Without a scheme, loopback means HTTP and all else HTTPS, by default on {@code barePort}. */
  public static URI url(String source, String typed, int barePort) {
    String text = typed.strip();
    boolean bare = !text.contains("://");
    URI url;
    try {
      url = new URI((bare ? "https://" + text : text).replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw notAnAddress(source);
    }
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    if (!List.of("http", "https").contains(scheme)
        || url.getHost() == null
        || url.getPort() > 65535
        || url.getUserInfo() != null
        || url.getQuery() != null
        || url.getFragment() != null) {
      throw notAnAddress(source);
    }
    boolean loopback = Hosts.isLoopback(url.getHost());
    if (scheme.equals("http") && !loopback) {
      throw Failure.badInput(
          source + ": " + url + " would send tokens in the clear; off loopback, use https://");
    }
    int port = bare && url.getPort() < 0 ? barePort : url.getPort();
    return URI.create(
        (bare && loopback ? "http" : scheme)
            + "://"
            + url.getHost()
            + (port < 0 ? "" : ":" + port)
            + url.getRawPath());
  }

  private static Failure notAnAddress(String source) {
    return Failure.badInput(
        source + ": expected an address such as http://127.0.0.1:7470 or https://HOST:7470");
  }
}
