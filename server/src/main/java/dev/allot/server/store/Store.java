package dev.allot.server.store;

import dev.allot.server.support.Waits;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The database, for as long as the process lives: readers that see what is committed and hold up no
 * write, and a {@link Writer} for each term of leadership.
 */
public final class Store implements AutoCloseable {
  private static final int READERS = 8;
  private static final int ANSWER_MILLIS = 30_000;

  private final Database database;
  private final Schema schema;
  private final Deque<Connection> idleReaders = new ConcurrentLinkedDeque<>();
  private final Set<Connection> busyReaders = ConcurrentHashMap.newKeySet();

  // A query of SQLite is native code, which would pin the carrier of a request's virtual thread.
  private final ExecutorService readerThreads =
      Executors.newFixedThreadPool(
          READERS, Thread.ofPlatform().name("allot-reader-", 0).daemon().factory());

  private Store(Database database, Schema schema) {
    this.database = database;
    this.schema = schema;
  }

  /** Creates the tables or migrates them, if need be. A migration first writes to backups. */
  public static Store open(Database database, Schema schema, Path backups) {
    Connection connection = database.connect();
    try {
      if (database instanceof Sqlite) {
        Sql.query(connection, "PRAGMA journal_mode = WAL", Row::advance);
      }
      schema.prepare(database, connection, backups);
    } catch (RuntimeException e) {
      Sql.discard(connection);
      throw e;
    }
    Store store = new Store(database, schema);
    store.idleReaders.add(connection);
    return store;
  }

  public Database database() {
    return database;
  }

  public Writer openWriter(Tenure tenure) {
    return new Writer(database, tenure);
  }

  public Optional<String> setting(String name) {
    return read(reader -> Settings.get(reader, name));
  }

  /** A setting that all servers share, which the first to ask for it supplies. */
  public String shared(String name, Supplier<String> first) {
    String insert = "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING";
    return setting(name).orElseGet(() -> settingAfter(name, insert, name, first.get()));
  }

  /** Drops the readers' connections, which may be waiting for a database that is gone. */
  public void reconnect() {
    busyReaders.forEach(Sql::abort);
    closeIdleReaders();
  }

  @Override
  public void close() {
    busyReaders.forEach(Sql::abort);
    readerThreads.close();
    closeIdleReaders();
  }

  Schema schema() {
    return schema;
  }

  <T> T query(String sql, Function<Row, T> fold, @Nullable Object... values) {
    return read(reader -> Sql.query(reader, sql, fold, values));
  }

  /** As {@link #query}, for more rows than memory should hold. */
  <T> T stream(String sql, Function<Row, T> fold, @Nullable Object... values) {
    return database instanceof Sqlite
        ? query(sql, fold, values)
        : read(reader -> Sql.fetch(reader, sql, fold, values));
  }

  private String settingAfter(String name, String change, Object... values) {
    read(connection -> Sql.update(connection, change, values));
    return setting(name).orElseThrow();
  }

  private <T> T read(Function<Connection, T> queries) {
    return Waits.result(CompletableFuture.supplyAsync(() -> readHere(queries), readerThreads));
  }

  private <T> T readHere(Function<Connection, T> queries) {
    Connection idle = idleReaders.pollFirst();
    if (idle != null) {
      try {
        return readOn(idle, queries);
      } catch (Unavailable e) {
        // They all broke when the database restarted.
        closeIdleReaders();
      }
    }
    return readOn(database.connect(), queries);
  }

  private <T> T readOn(Connection reader, Function<Connection, T> queries) {
    busyReaders.add(reader);
    boolean sound = false;
    try {
      reader.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
      T result = queries.apply(reader);
      sound = true;
      return result;
    } catch (SQLException e) {
      throw Sql.failure(e);
    } finally {
      busyReaders.remove(reader);
      if (sound) {
        idleReaders.addFirst(reader);
      } else {
        Sql.discard(reader);
      }
    }
  }

  private void closeIdleReaders() {
    for (Connection idle = idleReaders.poll(); idle != null; idle = idleReaders.poll()) {
      Sql.discard(idle);
    }
  }
}
