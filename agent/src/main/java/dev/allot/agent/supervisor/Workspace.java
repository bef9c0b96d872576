package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Account;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * Where one account's tasks have their scratch directories and checkpoint files. The agent's own is
 * its data directory, which no other account can enter.
 */
public record Workspace(Path root) {
  /** Holds a workspace for each other account that has run tasks on the node. */
  public static Path allOf(Path workDirectory, Membership node) {
    return workDirectory.resolve(node.identity());
  }

  public static Workspace of(Path workDirectory, Membership node, Account account) {
    return new Workspace(allOf(workDirectory, node).resolve("" + account.uid()));
  }

  public Path scratch() {
    return root.resolve("scratch");
  }

  public Path scratch(AttemptId attempt) {
    return scratch().resolve(DataDirectory.name(attempt));
  }

  public Path checkpoints() {
    return root.resolve("checkpoints");
  }

  public Path checkpoint(AttemptId attempt) {
    return checkpoints().resolve(DataDirectory.name(attempt));
  }

  Path containers() {
    return root.resolve("containers");
  }

  Path container(AttemptId attempt) {
    return containers().resolve(DataDirectory.name(attempt));
  }

  /** The account owns only the innermost directories, so it cannot swap one for a link. */
  void prepareFor(Account account) throws IOException {
    if (!Files.isDirectory(checkpoints()) || !Files.isDirectory(scratch())) {
      makePassable(scratch());
      give(Files.createDirectories(checkpoints()), account);
    }
    if (!Files.getAttribute(root.resolve("..").normalize(), "unix:uid", LinkOption.NOFOLLOW_LINKS)
        .equals(0)) {
      throw new IOException(root.getParent() + " does not belong to root");
    }
  }

  Path makeScratch(AttemptId attempt, @Nullable Account account) throws IOException {
    Path directory = Files.createDirectory(scratch(attempt));
    if (account != null) {
      give(directory, account);
    }
    return directory;
  }

  /** The file is written before the account can enter the directory. */
  void makeContainerDirectory(
      AttemptId attempt, @Nullable Account account, String file, String text) throws IOException {
    makePassable(containers());
    Path directory =
        Files.createDirectory(
            container(attempt),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path written = Files.writeString(directory.resolve(file), text);
    if (account != null) {
      give(written, account);
      give(directory, account);
    }
  }

  private static void makePassable(@Nullable Path directory) throws IOException {
    if (directory != null && !Files.isDirectory(directory)) {
      makePassable(directory.getParent());
      Files.createDirectories(directory);
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx--x--x"));
    }
  }

  private static void give(Path path, Account account) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    Files.setAttribute(path, "unix:gid", account.gid(), LinkOption.NOFOLLOW_LINKS);
    Files.setAttribute(path, "unix:uid", account.uid(), LinkOption.NOFOLLOW_LINKS);
  }
}
