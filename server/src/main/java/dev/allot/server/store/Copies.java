package dev.allot.server.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Backups, restores and moves. Each copies one moment of a store, table by table and in its own
 * format, into an empty database, and commits once.
 */
public final class Copies {
  /** When a backup was made. It stays in a restored store until a leader has dealt with it. */
  public static final String BACKED_UP_AT = "backed_up_at";

  /** The server that may write admin.token. */
  public static final String FIRST_SERVER = "first_server";

  /** Rows can be a megabyte each. */
  private static final int ROWS_AT_ONCE = 100;

  private final Schema schema;

  public Copies(Schema schema) {
    this.schema = schema;
  }

  /** Writes a new file that only its owner can read. Servers may go on using the store. */
  public void backUp(Database store, Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new StoreFailure(file + " exists already");
    }
    Path directory = file.toAbsolutePath().resolveSibling(".");
    long now = System.currentTimeMillis();
    try {
      Path draft = Files.createTempFile(directory, "." + file.getFileName(), ".part");
      try {
        copy(
            store,
            new Sqlite(draft),
            copy -> {
              // A restored store that no server has led yet is still as old as its backup.
              if (Settings.get(copy, BACKED_UP_AT).isEmpty()) {
                Settings.set(copy, BACKED_UP_AT, now);
              }
            });
        Files.move(draft, file);
      } finally {
        Files.deleteIfExists(draft);
      }
      try (FileChannel entries = FileChannel.open(directory)) {
        entries.force(true);
      }
    } catch (IOException e) {
      throw new StoreFailure("cannot write in " + directory.normalize() + ": " + e);
    }
  }

  public void restore(Path backup, Database store) {
    copy(
        new Sqlite(backup),
        store,
        copy -> {
          if (Settings.get(copy, BACKED_UP_AT).isEmpty()) {
            throw new StoreFailure(backup + " is a store, but no backup of one");
          }
        });
  }

  /** No server may be using {@code from}, and none can afterwards. */
  public void move(Sqlite from, Postgres to) {
    try (Connection source = from.connect()) {
      String place =
          schema.checked(source).isEmpty() ? "" : Settings.get(source, Schema.MOVED_TO).orElse("");
      if (!place.isEmpty() && !place.equals(to.toString())) {
        throw new StoreFailure("it was already moved to " + place);
      }
      // Marked just before the commit: a crash must not leave two stores of one cluster in use.
      copy(from, to, _ -> Settings.set(source, Schema.MOVED_TO, to));
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  private void copy(Database from, Database to, Consumer<Connection> beforeCommit) {
    if (from instanceof Sqlite(Path file) && !Files.isRegularFile(file)) {
      throw new StoreFailure("there is no file " + file);
    }
    try (Connection source = from.connect();
        Connection target = to.connect()) {
      beginReading(from, source);
      int format =
          schema.checked(source).orElseThrow(() -> new StoreFailure(from + " holds no store"));
      Schema.begin(to, target);
      if (!Schema.tablesOf(target).isEmpty()) {
        throw new StoreFailure(to + " is not empty, and is left as it is");
      }
      schema.create(to, target, format);
      for (String table : Schema.tablesOf(from instanceof Sqlite ? source : target)) {
        Sql.update(target, "DELETE FROM " + quoted(table));
        copyTable(table, source, target);
      }
      Sql.update(target, Settings.UNSET, FIRST_SERVER);
      Sql.update(target, Settings.UNSET, Schema.MOVED_TO);
      beforeCommit.accept(target);
      Sql.run(target, "COMMIT");
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  /** Every later query sees the same moment, and holds up no writer. */
  private static void beginReading(Database database, Connection connection) throws SQLException {
    switch (database) {
      case Sqlite _ -> Sql.run(connection, "BEGIN DEFERRED");
      case Postgres _ -> {
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
      }
    }
  }

  private static void copyTable(String table, Connection source, Connection target)
      throws SQLException {
    try (Statement select = source.createStatement()) {
      select.setFetchSize(ROWS_AT_ONCE);
      ResultSet rows = select.executeQuery("SELECT * FROM " + quoted(table));
      ResultSetMetaData shape = rows.getMetaData();
      List<String> columns = new ArrayList<>();
      List<Boolean> flags = new ArrayList<>();
      for (int column = 1; column <= shape.getColumnCount(); column++) {
        columns.add(quoted(shape.getColumnName(column)));
        flags.add(shape.getColumnTypeName(column).toLowerCase(Locale.ROOT).startsWith("bool"));
      }
      String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
      try (PreparedStatement insert =
          target.prepareStatement(
              "INSERT INTO %s (%s) VALUES (%s)"
                  .formatted(quoted(table), String.join(", ", columns), marks))) {
        for (long count = 1; rows.next(); count++) {
          for (int column = 1; column <= columns.size(); column++) {
            Object value = rows.getObject(column);
            boolean flag = value != null && flags.get(column - 1);
            insert.setObject(column, flag ? Boolean.valueOf(rows.getBoolean(column)) : value);
          }
          insert.addBatch();
          if (count % ROWS_AT_ONCE == 0) {
            insert.executeBatch();
          }
        }
        insert.executeBatch();
      }
    }
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
