package dev.allot.agent.metrics;

import dev.allot.api.tls.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * The root behind one agent's metrics port. The cluster's root will not do: whatever that one
 * vouches for is taken for a server, and is sent everybody's tokens.
 */
final class OwnRoot {
  private OwnRoot() {}

  /** Makes it on first use. */
  static Authority in(Path data) throws IOException {
    Path file = data.resolve("ca.key");
    if (Files.notExists(file)) {
      // A temporary file is its owner's alone.
      Path draft = Files.createTempFile(data, "ca", ".new");
      Files.writeString(draft, Authority.generate(), StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    return new Authority(file.toString(), Files.readString(file));
  }
}
