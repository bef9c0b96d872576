package dev.allot.agent.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.agent.linux.TreeRemover;
import dev.allot.api.wire.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Changes to files that have reached the disk when the call returns. */
public final class SyncedFiles {
  private static final int FORMAT = 1;

  private SyncedFiles() {}

  /** Replaces the file in one step. The record's component names are its stored format. */
  public static void write(Path file, Record content) throws IOException {
    makeDirectory(parent(file));
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Files.write(next, Json.bytes(Map.of("format", FORMAT, "content", content)));
    rename(next, file);
  }

  public static <T extends Record> Optional<T> read(Path file, Class<T> type) throws IOException {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    try {
      JsonNode stored = Json.MAPPER.readTree(file.toFile());
      if (stored.path("format").asInt() != FORMAT) {
        throw new IOException("it is damaged, or from a later version of Allot");
      }
      return Optional.of(Json.MAPPER.treeToValue(stored.get("content"), type));
    } catch (IOException e) {
      throw new IOException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  public static void makeDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      makeDirectory(parent(directory));
      Files.createDirectories(directory);
      sync(parent(directory));
    }
  }

  /** It follows no link and enters no mount. */
  public static void removeTree(Path tree) throws IOException {
    if (Files.exists(tree)) {
      if (!TreeRemover.remove(parent(tree), tree.getFileName().toString())) {
        throw new IOException("cannot remove all of " + tree + "; is something mounted in it?");
      }
      sync(parent(tree));
    }
  }

  static void rename(Path from, Path to) throws IOException {
    sync(from);
    Files.move(from, to, ATOMIC_MOVE);
    sync(parent(to));
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  private static Path parent(Path path) {
    return Objects.requireNonNull(path.getParent());
  }
}
