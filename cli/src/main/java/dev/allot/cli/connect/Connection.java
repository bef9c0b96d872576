package dev.allot.cli.connect;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.client.UnreachableException;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the server that a command is meant for, and the token that belongs to it. */
public final class Connection {
  private Connection() {}

  public static Client open() {
    return to(endpoint());
  }

  public static Client to(Supplier<Endpoint> endpoint) {
    return new Client(endpoint, why -> Terminal.note(why + "; waiting for it to come back"));
  }

  public static Supplier<Endpoint> endpoint() {
    Optional<URI> url =
        Caller.variable(Caller.URL_VARIABLE).map(text -> url(Caller.URL_VARIABLE, text));
    Optional<String> token = tokenVariable();
    if (url.isPresent() && token.isPresent()) {
      return () -> new Endpoint(url.get(), token.get());
    }
    Path data =
        LocalServer.running().stream()
            .filter(server -> url.isEmpty() || isAt(server, url.get()))
            .findFirst()
            .orElseThrow(() -> noServer(url))
            .data();
    // Job ids mean nothing elsewhere, so a command stays with this data directory, on any port.
    return () -> {
      for (LocalServer server : LocalServer.running()) {
        if (server.data().equals(data)) {
          return new Endpoint(
              server.url(), token.orElseGet(() -> readToken(data.resolve(LocalServer.TOKEN_FILE))));
        }
      }
      throw new UnreachableException("the server on " + data + " has stopped");
    };
  }

  /** A server's address as typed in {@code source}; {@code host:port} means HTTP. */
  public static URI url(String source, String text) {
    try {
      URI url = new URI((text.contains("://") ? text : "http://" + text).replaceFirst("/+$", ""));
      if (("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
          && url.getHost() != null
          && url.getPort() <= 65535
          && url.getUserInfo() == null
          && url.getQuery() == null
          && url.getFragment() == null) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Refused below, like any other text that is no server's address.
    }
    throw Failure.badInput(source + ": expected an address such as http://127.0.0.1:7470");
  }

  public static Optional<String> tokenVariable() {
    return Caller.variable(Caller.TOKEN_VARIABLE).map(text -> token(Caller.TOKEN_VARIABLE, text));
  }

  public static String readToken(Path file) {
    try {
      return token(file.toString(), Files.readString(file).strip());
    } catch (IOException e) {
      throw Failure.failed("cannot read the token: " + Failure.describe(e));
    }
  }

  private static String token(String source, String text) {
    if (text.isEmpty() || !text.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
      throw Failure.badInput(source + " does not hold a token");
    }
    return text;
  }

  private static boolean isAt(LocalServer server, URI url) {
    return url.toString().replace("//localhost:", "//127.0.0.1:").equals(server.url().toString());
  }

  private static Failure noServer(Optional<URI> url) {
    return Failure.failed(
        url.map(at -> "none of your own servers runs at " + at + "; set ALLOT_TOKEN to use another")
            .orElse(
                "no server is running; start one with 'allot up', or set ALLOT_URL and"
                    + " ALLOT_TOKEN"));
  }
}
