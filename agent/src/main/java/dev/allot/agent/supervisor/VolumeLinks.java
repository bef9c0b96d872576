package dev.allot.agent.supervisor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.allot.agent.linux.Account;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The links to volumes in tasks' directories, made and removed with the task's own rights. Tasks on
 * several nodes may share one, so each attempt holds it by a hidden hard link, and the last to let
 * go removes it. What is to be removed is noted first, for the successor of a killed supervisor.
 */
final class VolumeLinks {
  private static final String FORMAT = "1";
  private static final String SEPARATOR = "\0";

  private final Path notes;

  /** The directories that were made only to hold links. */
  private final Set<Path> madeDirectories = new HashSet<>();

  VolumeLinks(Path notes) {
    this.notes = notes;
  }

  static String describe(IOException e) {
    return switch (e) {
      case AccessDeniedException _ -> e.getMessage() + ": Permission denied";
      case NoSuchFileException _ -> e.getMessage() + ": No such file or directory";
      case FileAlreadyExistsException _ ->
          e.getMessage() + " is taken by a file or another volume; choose another path";
      default -> String.valueOf(e.getMessage());
    };
  }

  void make(AttemptId attempt, @Nullable Account account, Map<Path, Path> targets)
      throws IOException {
    String key = UUID.randomUUID().toString();
    List<String> note =
        new ArrayList<>(List.of(FORMAT, account == null ? "" : account.name(), key));
    try (Account.Loan _ = account == null ? null : account.lendToThread()) {
      for (Path link : targets.keySet()) {
        note.add(link.toString());
        for (Path above = link.getParent();
            above != null
                && (madeDirectories.contains(above) || Files.notExists(above, NOFOLLOW_LINKS));
            above = above.getParent()) {
          madeDirectories.add(above);
          note.add(above + "/");
        }
      }
    }
    Files.createDirectories(notes);
    Files.writeString(noteOf(attempt), String.join(SEPARATOR, note));
    try (Account.Loan _ = account == null ? null : account.lendToThread()) {
      for (Map.Entry<Path, Path> each : targets.entrySet()) {
        hold(each.getKey(), each.getValue(), key);
      }
    }
  }

  void remove(AttemptId attempt) {
    if (!noteOf(attempt).toFile().exists()) {
      return;
    }
    try {
      List<String> note = List.of(Files.readString(noteOf(attempt)).split(SEPARATOR, -1));
      if (note.size() > 3 && note.getFirst().equals(FORMAT)) {
        remove(note.get(1), note.get(2), note.stream().skip(3));
      }
    } catch (IOException unreachable) {
      // A link that stays holds no data, and the next task with that path uses it again.
    }
    noteOf(attempt).toFile().delete();
  }

  private void remove(String user, String key, Stream<String> paths) throws IOException {
    Account account = user.isEmpty() ? null : Account.find(user);
    if (account == null && !user.isEmpty()) {
      return;
    }
    try (Account.Loan _ = account == null ? null : account.lendToThread()) {
      for (String text : paths.sorted(Comparator.reverseOrder()).toList()) {
        Path path = Path.of(text);
        if (!text.endsWith("/")) {
          letGo(path, key);
        } else if (!Files.isDirectory(path, NOFOLLOW_LINKS) || path.toFile().delete()) {
          madeDirectories.remove(path);
        }
      }
    }
  }

  private static void hold(Path link, Path target, String key) throws IOException {
    Files.createDirectories(link.getParent());
    try {
      Files.createSymbolicLink(link, target);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
        throw e;
      }
    }
    Files.createLink(holdOf(link, key), link);
  }

  private static void letGo(Path link, String key) throws IOException {
    Path hold = holdOf(link, key);
    if (Files.isSymbolicLink(hold)) {
      Path target = Files.readSymbolicLink(hold);
      Files.delete(hold);
      if (Files.isSymbolicLink(link)
          && Files.readSymbolicLink(link).equals(target)
          && Files.getAttribute(link, "unix:nlink", NOFOLLOW_LINKS).equals(1)) {
        Files.deleteIfExists(link);
      }
    }
  }

  private static Path holdOf(Path link, String key) {
    return link.resolveSibling("." + link.getFileName() + "." + key);
  }

  private Path noteOf(AttemptId attempt) {
    return notes.resolve(DataDirectory.name(attempt));
  }
}
