package dev.allot.server.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** A store in one file, for one server. A backup is such a file too. */
public record Sqlite(Path file) implements Database {
  private static final int WAL_KEPT_BYTES = 16 << 20;

  @Override
  public Connection connect() {
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setJournalSizeLimit(WAL_KEPT_BYTES);
    config.setGetGeneratedKeys(false);
    // Sorting must work on a full disk, and a deleted environment must not linger in free pages.
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    try {
      return config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  @Override
  public String translate(String script) {
    return script;
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
