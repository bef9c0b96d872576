package dev.allot.api.client;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Pin;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The servers of one cluster and the token for them. It decides where the token may go, which is
 * never in the clear to another machine.
 *
 * @param urls at least one, each without a trailing slash
 */
public record Endpoint(List<URI> urls, String token) {
  /** On every answer of a server that does not lead, and so did not act on the request. */
  public static final String STANDBY_HEADER = "Allot-Standby";

  /** The status with which a standby names the leader. */
  public static final int TO_LEADER = 307;

  public Endpoint {
    urls = urls.stream().distinct().toList();
    for (URI url : urls) {
      if (!Hosts.usesTls(url) && !isPlainLoopback(url)) {
        throw new InputException(
            "", 0, url + " would send the token in the clear; off loopback, use https://");
      }
    }
  }

  public Endpoint(URI url, String token) {
    this(List.of(url), token);
  }

  /** The first of them. */
  public URI url() {
    return urls.getFirst();
  }

  /**
   * The server that a standby's {@code Location} names, if the token may go there: one of {@link
   * #urls}, any that will have to match the pin, or from one port of this machine to another.
   */
  public Optional<URI> leaderIn(URI standby, @Nullable String location) {
    URI target;
    try {
      URI whole = new URI(String.valueOf(location));
      if (whole.getHost() == null || whole.getUserInfo() != null || whole.getPort() > 65535) {
        return Optional.empty();
      }
      target = new URI(whole.getScheme() + "://" + whole.getRawAuthority());
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
    boolean allowed =
        urls.contains(target)
            || (Hosts.usesTls(target) && Pin.in(token).isPresent())
            || (isPlainLoopback(standby) && isPlainLoopback(target));
    return allowed ? Optional.of(target) : Optional.empty();
  }

  /** For the user, when {@link #leaderIn} is empty. */
  public static String notFollowed(@Nullable String location) {
    return "it points to "
        + Texts.quote(String.valueOf(location))
        + ", where the token may not go; list that server too, or use a token with a pin";
  }

  @Override
  public String toString() {
    return urls.stream().map(URI::toString).collect(Collectors.joining(","));
  }

  private static boolean isPlainLoopback(URI url) {
    return "http".equals(url.getScheme()) && Hosts.isLoopback(url.getHost());
  }
}
