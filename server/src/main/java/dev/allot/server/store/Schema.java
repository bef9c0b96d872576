package dev.allot.server.store;

import dev.allot.server.support.Bundled;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The formats of the tables and of the JSON in them. Format 1 is schema.sql, and each migration
 * leads to the next. A new store goes through them all, so a store of any format can be made again.
 */
public record Schema(List<Migration> migrations) {
  public static final Schema CURRENT = new Schema(List.of());

  static final String FORMAT = "format";
  static final String MOVED_TO = "moved_to";

  private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

  /** "allot", as the key of an advisory lock. */
  private static final long LOCK = 0x616c6c6f74L;

  /** Changes a store within the caller's transaction. */
  public record Migration(BiConsumer<Database, Connection> change) {
    /** Statements that are written as in schema.sql. */
    public static Migration of(String script) {
      return new Migration(
          (database, connection) -> Sql.run(connection, database.translate(script)));
    }
  }

  public int format() {
    return 1 + migrations.size();
  }

  /** Gives an empty database its tables, or backs up an older store and migrates it. */
  void prepare(Database database, Connection connection, Path backups) {
    if (!checked(connection).equals(OptionalInt.of(format()))) {
      begin(database, connection);
      OptionalInt found = checked(connection);
      if (found.isEmpty()) {
        create(database, connection, format());
      } else if (found.getAsInt() < format()) {
        upgrade(database, connection, found.getAsInt(), backups);
      }
      Sql.run(connection, "COMMIT");
    }
    Settings.get(connection, MOVED_TO)
        .ifPresent(
            place -> {
              throw new StoreFailure("it was moved to " + place + "; name that with --store");
            });
  }

  /** Begins a transaction that no other server, and no restore, can run at the same time. */
  static void begin(Database database, Connection connection) {
    Sql.run(
        connection,
        switch (database) {
          case Sqlite _ -> "BEGIN IMMEDIATE";
          case Postgres _ -> "BEGIN; SELECT pg_advisory_xact_lock(" + LOCK + ")";
        });
  }

  /** The format of a store that this release can read; empty if there is no store. */
  OptionalInt checked(Connection connection) {
    List<String> tables = tablesOf(connection);
    if (tables.isEmpty()) {
      return OptionalInt.empty();
    }
    String found = tables.contains("settings") ? Settings.get(connection, FORMAT).orElse("") : "";
    if (!found.matches("[1-9]\\d{0,8}")) {
      throw new StoreFailure("it has tables that are not Allot's");
    }
    requireReadable(Integer.parseInt(found));
    return OptionalInt.of(Integer.parseInt(found));
  }

  void requireReadable(long found) {
    if (found > format()) {
      throw new NewerFormat(found, format());
    }
  }

  void create(Database database, Connection connection, int format) {
    if (database instanceof Postgres) {
      if (!Sql.query(connection, "SELECT 1 WHERE getdatabaseencoding() = 'UTF8'", Row::advance)) {
        throw new StoreFailure(
            "its encoding is not UTF8; make it with createdb -E UTF8 -T template0");
      }
      Sql.run(connection, Bundled.text(Schema.class, "lease.sql"));
    }
    Sql.run(connection, database.translate(Bundled.text(Schema.class, "schema.sql")));
    migrate(database, connection, 1, format);
  }

  static List<String> tablesOf(Connection connection) {
    List<String> tables = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
      String own = connection.getSchema();
      while (rows.next()) {
        if (own == null || own.equals(rows.getString("TABLE_SCHEM"))) {
          tables.add(rows.getString("TABLE_NAME"));
        }
      }
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
    return tables;
  }

  private void upgrade(Database database, Connection connection, int from, Path backups) {
    if (database instanceof Postgres && !Lease.seize(connection)) {
      throw new StoreFailure(
          "it must be migrated from format %d to %d, but an older server leads; stop them all first"
              .formatted(from, format()));
    }
    Path backup =
        backups.resolve("format-%d-%d.backup".formatted(from, System.currentTimeMillis()));
    new Copies(this).backUp(database, backup);
    LOG.warn("Migrating the store from format {} to {}; its backup is {}", from, format(), backup);
    migrate(database, connection, from, format());
  }

  private void migrate(Database database, Connection connection, int from, int to) {
    migrations
        .subList(from - 1, to - 1)
        .forEach(step -> step.change().accept(database, connection));
    Settings.set(connection, FORMAT, to);
  }
}
