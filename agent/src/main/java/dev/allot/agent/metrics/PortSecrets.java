package dev.allot.agent.metrics;

import dev.allot.api.tls.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.function.Supplier;

/** What one agent's metrics port keeps in the data directory. Each is made on first use. */
final class PortSecrets {
  static final String TOKEN_FILE = "metrics.token";

  private PortSecrets() {}

  /** For collectors, which could add a node if they were given the agent's token. */
  static String token(Path data) throws IOException {
    Path file = data.resolve(TOKEN_FILE);
    String token = keep(file, () -> UUID.randomUUID() + "\n").replace("\uFEFF", "").strip();
    if (token.isEmpty()) {
      throw new IOException(file + " is empty; delete it to get a new token");
    }
    return token;
  }

  /**
   * The cluster's root will not do: whatever that one vouches for is taken for a server, and is
   * sent everybody's tokens.
   */
  static Authority root(Path data) throws IOException {
    Path file = data.resolve("ca.key");
    return new Authority(file.toString(), keep(file, Authority::generate));
  }

  private static String keep(Path file, Supplier<String> first) throws IOException {
    if (Files.notExists(file)) {
      // A temporary file is its owner's alone.
      Path draft = Files.createTempFile(file.getParent(), "secret", ".new");
      Files.writeString(draft, first.get(), StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return Files.readString(file);
  }
}
