package dev.allot.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;

/**
 * The settings of one part, and where its results go.
 *
 * @param small whether sizes are cut down, so that targets do not apply
 * @param alone whether peers are left out
 * @param data the directory of public traces
 * @param scratch deleted when the JVM ends
 */
public record Run(long seed, boolean small, boolean alone, Duration soak, Path data, Path scratch) {
  public int size(int full, int cutDown) {
    return small ? cutDown : full;
  }

  public void report(Row row) {
    System.out.println(row.format(/* judged= */ !small));
  }

  public void note(String text) {
    System.out.println(text);
  }

  public void skip(String reason) {
    note("Skipped: " + reason);
  }

  /** A new directory that other accounts can reach. */
  public Path directory(String name) {
    try {
      Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));
      return Files.createTempDirectory(scratch, name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
