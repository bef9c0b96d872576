package dev.allot.agent.supervisor;

import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Where an agent keeps what. */
public record DataDirectory(Path root) {
  /** Relative to the root, because the address of a socket has room for only 107 bytes. */
  public static final String SOCKET = "supervisor.socket";

  /** The supervisor's classes, and the first file to be written. */
  public static final String JAR = "supervisor.jar";

  public static final String TAIL_SUFFIX = ".tail";

  /**
   * Makes the directory if need be, and makes it private. One with other things in it is refused,
   * since its own {@code logs} or {@code checkpoints} would be cleaned up.
   */
  public static DataDirectory claim(Path path) throws IOException {
    Path root;
    List<String> names;
    try (Stream<Path> files = Files.list(Files.createDirectories(path))) {
      root = path.toRealPath();
      names = files.map(file -> file.getFileName().toString()).toList();
    } catch (FileSystemException e) {
      String why = Objects.requireNonNullElse(e.getReason(), "it must be a writable directory");
      throw new IOException("cannot keep the agent's data in " + path + ": " + why, e);
    }
    if (!Files.getOwner(root).equals(Files.getOwner(Path.of("/proc/self")))) {
      throw new IOException(root + " belongs to another user");
    } else if (!List.of("lost+found").containsAll(names)
        && names.stream().noneMatch(name -> name.startsWith(JAR))) {
      throw new IOException(root + " holds other files; the agent needs a directory of its own");
    }
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
    return new DataDirectory(root);
  }

  /** For example {@code 12.0.1}. */
  public static String name(AttemptId attempt) {
    return attempt.job() + "." + attempt.task() + "." + attempt.attempt();
  }

  /** A supervisor keeps it locked for as long as it lives. */
  public Path lock() {
    return root.resolve("supervisor.lock");
  }

  public Path journal() {
    return root.resolve("journal");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** The head of a log. It exists from before the launch, even if it stays empty. */
  public Path log(AttemptId attempt) {
    return logs().resolve(name(attempt));
  }

  /** The directory of a long log's later segments. */
  public Path logTail(AttemptId attempt) {
    return logs().resolve(name(attempt) + TAIL_SUFFIX);
  }

  public Path logSegment(AttemptId attempt, long segment) {
    return segment == 0 ? log(attempt) : logTail(attempt).resolve(Long.toString(segment));
  }

  public Workspace workspace() {
    return new Workspace(root);
  }
}
