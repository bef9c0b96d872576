package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.server.access.Tokens;
import dev.allot.server.store.Sqlite;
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
import java.util.UUID;

/**
 * The server's files, which are its owner's alone. While it is open, no other server can use it.
 */
public final class DataDirectory implements AutoCloseable {
  private static final Set<PosixFilePermission> PRIVATE_FILE =
      PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> PRIVATE_DIRECTORY =
      PosixFilePermissions.fromString("rwx------");

  private static final String ADMIN_TOKEN = "admin.token";
  private static final String SERVER_ID = "server.id";

  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static DataDirectory lock(Path path) throws IOException {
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
  public Sqlite database() throws IOException {
    Sqlite database = databaseIn(path);
    if (!Files.exists(database.file())) {
      openPrivate(database.file()).close();
    }
    Files.setPosixFilePermissions(database.file(), PRIVATE_FILE);
    return database;
  }

  /** The store of a directory that need not be locked. */
  public static Sqlite databaseIn(Path directory) {
    return new Sqlite(directory.resolve("allot.db"));
  }

  /** Tells this server from the others of a shared store, across restarts. */
  String serverId() throws IOException {
    if (read(SERVER_ID).isEmpty()) {
      write(SERVER_ID, UUID.randomUUID().toString());
    }
    return read(SERVER_ID);
  }

  /** What admin.token holds; empty if there is none. */
  String adminToken() throws IOException {
    return read(ADMIN_TOKEN);
  }

  /** Keeps admin.token as it is if it holds an admin's token, and otherwise writes a new one. */
  String adminToken(Tokens tokens) throws IOException {
    String present = adminToken();
    String token = tokens.forAdminFile(present);
    if (!token.equals(present)) {
      write(ADMIN_TOKEN, token);
    }
    Files.setPosixFilePermissions(path.resolve(ADMIN_TOKEN), PRIVATE_FILE);
    return token;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private String read(String name) throws IOException {
    Path file = path.resolve(name);
    return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8).strip() : "";
  }

  private void write(String name, String line) throws IOException {
    Path draft = path.resolve(name + ".new");
    Files.deleteIfExists(draft);
    try (FileChannel out = openPrivate(draft)) {
      Channels.newOutputStream(out).write((line + "\n").getBytes(UTF_8));
      out.force(true);
    }
    Files.move(draft, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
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
