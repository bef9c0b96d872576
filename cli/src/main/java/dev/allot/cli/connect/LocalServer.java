package dev.allot.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.allot.agent.Machine;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A server that this user runs on this machine, as it announces itself to the user's other
 * commands. It keeps its announcement locked, so one that a crash left behind is never believed,
 * and its token never goes to whoever has the port now.
 *
 * @param precedence among several, commands go to the highest
 */
public record LocalServer(URI url, Path data, long precedence) {
  public static final String TOKEN_FILE = "admin.token";

  /**
   * Those that are running, highest precedence first. A JVM may try a file's lock only once at a
   * time.
   */
  static synchronized List<LocalServer> running() {
    List<LocalServer> servers = new ArrayList<>();
    for (Path file : announcements()) {
      try (FileChannel channel = FileChannel.open(file)) {
        if (channel.tryLock(0, Long.MAX_VALUE, true) == null) {
          parse(Channels.newInputStream(channel).readAllBytes()).ifPresent(servers::add);
        }
      } catch (IOException withdrawn) {
        // Its server has just stopped.
      }
    }
    servers.sort(Comparator.comparingLong(LocalServer::precedence).reversed());
    return servers;
  }

  /** Holds until the result is closed or this process ends. */
  public Closeable announce() throws IOException {
    Caller.createPrivateDirectory(directory());
    forgetDeletedServers();
    Path file =
        directory().resolve(UUID.nameUUIDFromBytes(data.toString().getBytes(UTF_8)).toString());
    FileChannel channel = FileChannel.open(file, CREATE, WRITE, TRUNCATE_EXISTING);
    channel.lock();
    channel.write(ByteBuffer.wrap((url + "\0" + data + "\0" + precedence + "\0").getBytes(UTF_8)));
    return () -> {
      try (channel) {
        Files.deleteIfExists(file);
      }
    };
  }

  private static void forgetDeletedServers() {
    for (Path file : announcements()) {
      try {
        if (parse(Files.readAllBytes(file)).filter(old -> Files.notExists(old.data)).isPresent()) {
          Files.delete(file);
        }
      } catch (IOException withdrawn) {
        // Another server got there first.
      }
    }
  }

  /** Empty while the announcement is still being written. */
  private static Optional<LocalServer> parse(byte[] bytes) {
    String[] fields = new String(bytes, UTF_8).split("\0", -1);
    return fields.length < 4
        ? Optional.empty()
        : Optional.of(
            new LocalServer(URI.create(fields[0]), Path.of(fields[1]), Long.parseLong(fields[2])));
  }

  private static List<Path> announcements() {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory())) {
      listing.forEach(files::add);
    } catch (IOException none) {
      // No server has ever run here.
    }
    return files;
  }

  /** Machines often share a home directory, and a loopback address holds on only one of them. */
  private static Path directory() {
    return Caller.stateDirectory().resolve("servers-on-" + Machine.name());
  }
}
