package dev.allot.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.tls.Pin;
import dev.allot.api.wire.NodeStatus;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the server that a command is meant for, and the token that belongs to it. */
public final class Connection {
  private static final int MAX_TOKEN_BYTES = 1 << 10;

  private Connection() {}

  public static Client open() {
    return to(endpoint());
  }

  public static Client to(Supplier<Endpoint> endpoint) {
    return new Client(endpoint, why -> Terminal.note(why + "; waiting for it to come back"));
  }

  public static Supplier<Endpoint> endpoint() {
    Optional<List<URI>> urls =
        Caller.variable(Caller.URL_VARIABLE).map(text -> Addresses.list(Caller.URL_VARIABLE, text));
    Optional<String> token = tokenInEnvironment();
    if (urls.isPresent() && token.isPresent()) {
      Endpoint given = new Endpoint(urls.get(), token.get());
      return () -> given;
    }
    Optional<LocalServer> running = localServer(urls);
    if (running.isPresent()) {
      return endpointOn(running.get().data(), token);
    }
    Supplier<Failure> none = () -> noServer(urls.map(List::getFirst));
    StartingServer starting = StartingServer.find().orElseThrow(none);
    starting.await(() -> localServer(Optional.empty()).isPresent());
    Supplier<Endpoint> started = endpointOn(localServer(urls).orElseThrow(none).data(), token);
    if (starting.hasAgent()) {
      Client client = to(started);
      starting.await(() -> client.nodes().nodes().stream().anyMatch(NodeStatus::reachable));
    }
    return started;
  }

  private static Optional<LocalServer> localServer(Optional<List<URI>> urls) {
    return LocalServer.running().stream()
        .filter(server -> urls.isEmpty() || urls.get().stream().anyMatch(url -> isAt(server, url)))
        .findFirst();
  }

  /** Job ids mean nothing elsewhere, so a command stays with this data directory, on any port. */
  private static Supplier<Endpoint> endpointOn(Path data, Optional<String> token) {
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

  /** From {@code ALLOT_TOKEN}, or else from the file that {@code ALLOT_TOKEN_FILE} names. */
  public static Optional<String> tokenInEnvironment() {
    return Caller.variable(Caller.TOKEN_VARIABLE)
        .map(text -> token(Caller.TOKEN_VARIABLE, text))
        .or(
            () ->
                Caller.variable(Caller.TOKEN_FILE_VARIABLE)
                    .map(Path::of)
                    .map(Connection::readToken));
  }

  public static String readToken(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(MAX_TOKEN_BYTES + 1), UTF_8);
      return token(file.toString(), text.replace("\uFEFF", "").strip());
    } catch (IOException e) {
      throw Failure.failed("cannot read the token: " + Failure.describe(e));
    }
  }

  private static String token(String source, String text) {
    if (text.isEmpty()
        || text.length() > MAX_TOKEN_BYTES
        || !text.chars().allMatch(c -> c > ' ' && c < 0x7f)) {
      throw Failure.badInput(source + " does not hold a token");
    } else if (Pin.in(text).filter(pin -> !pin.matches("[0-9a-f]{64}")).isPresent()) {
      throw Failure.badInput(
          source + " holds a damaged token: the pin after its dot must be 64 hexadecimal digits");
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
