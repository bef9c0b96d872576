package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.server.access.Tokens;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * The server's files, which are its owner's alone. While it is open, no other server can use it.
 */
final class DataDirectory implements AutoCloseable {
  private static final Set<PosixFilePermission> PRIVATE_FILE =
      PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> PRIVATE_DIRECTORY =
      PosixFilePermissions.fromString("rwx------");

  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static DataDirectory lock(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path, PosixFilePermissions.asFileAttribute(PRIVATE_DIRECTORY));
    }
    FileChannel channel = openPrivate(path.resolve("server.lock"));
    if (!tryLock(channel)) {
      channel.close();
      throw new StartException(
          "another server is using " + path + "; stop it, or choose another data directory");
    }
    return new DataDirectory(path, channel);
  }

  /** Creates the file if need be. SQLite gives the files beside it the same permissions. */
  Path database() throws IOException {
    Path file = path.resolve("allot.db");
    openPrivate(file).close();
    return file;
  }

  /** Keeps admin.token as it is if it holds an admin's token, and otherwise writes a new one. */
  String adminToken(Tokens tokens) throws IOException {
    Path file = path.resolve("admin.token");
    String present = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8).strip() : "";
    String token = tokens.forAdminFile(present);
    if (!token.equals(present)) {
      Path draft = path.resolve("admin.token.new");
      Files.deleteIfExists(draft);
      try (FileChannel out = openPrivate(draft)) {
        Channels.newOutputStream(out).write((token + "\n").getBytes(UTF_8));
        out.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    Files.setPosixFilePermissions(file, PRIVATE_FILE);
    return token;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static FileChannel openPrivate(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PRIVATE_FILE));
    Files.setPosixFilePermissions(file, PRIVATE_FILE);
    return channel;
  }
}
