package dev.allot.server.store;

import dev.allot.server.support.Bundled;
import dev.allot.server.support.Waits;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.sqlite.SQLiteConfig;

/** The database: one {@link Writer}, and readers that see what is committed and never block it. */
public final class Store implements AutoCloseable {
  /** The version of the schema and of every JSON format in it. */
  static final int FORMAT = 1;

  private static final int READERS = 8;
  private static final int WAL_KEPT_BYTES = 16 << 20;

  private final Jdbi jdbi;
  private final Writer writer;
  private final Deque<Handle> idleReaders = new ConcurrentLinkedDeque<>();

  // A query is native code, which would pin the carrier of a request's virtual thread.
  private final ExecutorService readerThreads =
      Executors.newFixedThreadPool(
          READERS, Thread.ofPlatform().name("allot-reader-", 0).daemon().factory());

  private Store(Jdbi jdbi) {
    this.jdbi = jdbi;
    this.writer = new Writer(jdbi);
  }

  /** Opens the file, and gives it its tables if it is empty. */
  public static Store open(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setJournalSizeLimit(WAL_KEPT_BYTES);
    config.setGetGeneratedKeys(false);
    // Sorting must work on a full disk, and a deleted environment must not linger in free pages.
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    Jdbi jdbi = Jdbi.create(() -> config.createConnection("jdbc:sqlite:" + file.toUri()));
    jdbi.getConfig(StatementExceptions.class)
        .setMessageRendering(StatementExceptions.MessageRendering.NONE);
    Store store = new Store(jdbi);
    try {
      store.checkFormat();
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** For one thread at a time: the loop's, once that runs. */
  public Writer writer() {
    return writer;
  }

  /** A setting that all servers share, which the first to ask for it supplies. */
  public String shared(String name, Supplier<String> first) {
    return setting(name)
        .orElseGet(
            () ->
                settingAfter(
                    name,
                    "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING",
                    name,
                    first.get()));
  }

  /** Replaces a shared setting unless another server has, and returns what it then holds. */
  public String replaceShared(String name, String expected, String next) {
    return settingAfter(
        name, "UPDATE settings SET value = ? WHERE name = ? AND value = ?", next, name, expected);
  }

  private String settingAfter(String name, String change, Object... values) {
    read(handle -> handle.execute(change, values));
    return setting(name).orElseThrow();
  }

  private Optional<String> setting(String name) {
    return new Select("value FROM settings")
        .where("name = ?", name)
        .first(this, row -> row.text("value"));
  }

  /** Runs queries on a connection of their own, and waits for them. */
  public <T> T read(Function<Handle, T> queries) {
    return Waits.result(CompletableFuture.supplyAsync(() -> readHere(queries), readerThreads));
  }

  @Override
  public void close() {
    readerThreads.close();
    idleReaders.forEach(Handle::close);
    writer.close();
  }

  private <T> T readHere(Function<Handle, T> queries) {
    Handle reader = idleReaders.pollFirst();
    try {
      reader = reader == null ? jdbi.open() : reader;
      return queries.apply(reader);
    } finally {
      if (reader != null) {
        idleReaders.addFirst(reader);
      }
    }
  }

  private void checkFormat() {
    writer.execute(
        "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)");
    Optional<String> format = writer.setting("format");
    if (format.isEmpty()) {
      writer.executeScript(Bundled.text(Store.class, "sqlite.sql"));
      writer.set("format", FORMAT);
    } else if (!format.get().equals(Integer.toString(FORMAT))) {
      throw new StoreFailure(
          "it has format "
              + format.get()
              + ", written by a newer Allot; this one reads format "
              + FORMAT);
    }
    writer.commit();
  }
}
