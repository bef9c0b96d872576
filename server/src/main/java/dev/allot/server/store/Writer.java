package dev.allot.server.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one connection that writes, for one term and one thread at a time. Its queries see what it
 * has changed. A change may be sent late, so its failure can come from any later call.
 *
 * <p>After a {@link StoreFailure} the transaction has not been committed, and only {@link
 * #rollBack} may follow. After {@link Unavailable} its fate is unknown, and the term is over.
 */
public final class Writer implements AutoCloseable {
  private static final int PROBE_BYTES = 256 << 10;

  private final Database database;
  private final Tenure tenure;
  private volatile Connection connection;
  private Transactions transactions;

  Writer(Database database, Tenure tenure) {
    this.database = database;
    this.tenure = tenure;
    connection = database.connect();
    transactions = transactionsOn(connection);
    tenure.whenLost(() -> Sql.abort(connection));
  }

  /** Runs one statement. An enum among the values is stored by its name. */
  public void execute(String sql, @Nullable Object... values) {
    try {
      transactions.change(sql, values);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  public void forEach(String sql, Consumer<Row> action, Object... values) {
    try {
      transactions.query(sql, values, action);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  /** The result of a query that has at most one row. */
  public <T> Optional<T> find(String sql, Function<Row, T> mapper, Object... values) {
    List<T> found = new ArrayList<>(1);
    forEach(sql, row -> found.add(mapper.apply(row)), values);
    return found.stream().findFirst();
  }

  public Optional<String> setting(String name) {
    return find(Settings.GET, row -> row.text("value"), name);
  }

  /** A setting that holds a number; 0 until it is set. */
  public long counter(String name) {
    return setting(name).map(Long::parseLong).orElse(0L);
  }

  public void set(String name, Object value) {
    execute(Settings.SET, name, value.toString());
  }

  public void unset(String name) {
    execute(Settings.UNSET, name);
  }

  /** Returns once the changes are on disk, and only if this server still leads. */
  public void commit() {
    try {
      transactions.commit();
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
    // A turn that changed nothing has passed no fence, and is acted on all the same.
    if (!tenure.confirm()) {
      throw new Unavailable(
          "this server has lost the lead, so a change may or may not have been made", null);
    }
  }

  /** Starts afresh: after an I/O error, the old transaction and statements may or may not exist. */
  public void rollBack() {
    // Opened first, so that SQLite keeps its shared index, for which a full disk would have no
    // room.
    Connection fresh = database.connect();
    close();
    connection = fresh;
    transactions = transactionsOn(fresh);
  }

  /** Commits a write of some size and takes it back, to show that there is room. */
  public void probe() {
    execute("INSERT INTO probe VALUES (?)", new Object[] {new byte[PROBE_BYTES]});
    commit();
    execute("DELETE FROM probe");
    commit();
  }

  @Override
  public void close() {
    Sql.discard(connection);
  }

  private Transactions transactionsOn(Connection fresh) {
    return switch (database) {
      case Sqlite _ -> new Immediate(fresh);
      case Postgres _ -> new Pipeline(fresh, tenure.epoch());
    };
  }
}
