package dev.allot.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.server.store.Postgres;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a PostgreSQL database. */
public final class StoreOption {
  private static final int MAX_PASSWORD_BYTES = 4096;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description = "A PostgreSQL database, as jdbc:postgresql://HOST:5432/DATABASE?user=NAME.")
  private @Nullable String url;

  @Option(
      names = "--store-password-file",
      paramLabel = "FILE",
      description = "Holds the database's password (default: ALLOT_STORE_PASSWORD, or ~/.pgpass).")
  private @Nullable Path passwordFile;

  /** Null stands for SQLite in the data directory. */
  public @Nullable Postgres postgres() {
    if (url == null && passwordFile != null) {
      throw Failure.badInput("--store-password-file needs --store");
    }
    return url == null ? null : Postgres.at(url, password());
  }

  private @Nullable String password() {
    if (passwordFile == null) {
      return System.getenv("ALLOT_STORE_PASSWORD");
    }
    byte[] bytes = InputFile.bytes(passwordFile, MAX_PASSWORD_BYTES);
    String text = new String(bytes, UTF_8).replaceFirst("^\\uFEFF", "");
    List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
    if (bytes.length > MAX_PASSWORD_BYTES || lines.size() != 1 || text.contains("\0")) {
      throw Failure.badInput(passwordFile + ": expected the password alone, as one line of UTF-8");
    }
    return lines.getFirst().strip();
  }
}
