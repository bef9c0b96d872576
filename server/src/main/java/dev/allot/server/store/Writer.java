package dev.allot.server.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * The one connection that writes. It is always in a transaction, and its queries see what that has
 * changed. After a {@link StoreFailure}, only {@link #rollBack} may follow.
 *
 * <p>It keeps its statements prepared, because a few of them make up nearly all of a task's cost.
 */
public final class Writer {
  private static final int PROBE_BYTES = 256 << 10;

  private final Jdbi jdbi;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private Connection connection;

  Writer(Jdbi jdbi) {
    this.jdbi = jdbi;
    this.connection = connect(jdbi);
  }

  /** Runs one statement. An enum among the values is stored by its name. */
  public void execute(String sql, @Nullable Object... values) {
    try {
      bind(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw new StoreFailure(e);
    }
  }

  public void forEach(String sql, Consumer<Row> action, Object... values) {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      Row row = new Row(rows);
      while (row.advance()) {
        action.accept(row);
      }
    } catch (SQLException e) {
      throw new StoreFailure(e);
    }
  }

  /** The result of a query that has at most one row. */
  public <T> Optional<T> find(String sql, Function<Row, T> mapper, Object... values) {
    List<T> found = new ArrayList<>(1);
    forEach(sql, row -> found.add(mapper.apply(row)), values);
    return found.stream().findFirst();
  }

  public Optional<String> setting(String name) {
    return find("SELECT value FROM settings WHERE name = ?", row -> row.text("value"), name);
  }

  /** A setting that holds a number; 0 until it is set. */
  public long counter(String name) {
    return setting(name).map(Long::parseLong).orElse(0L);
  }

  public void set(String name, Object value) {
    execute(
        "INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value ="
            + " excluded.value",
        name,
        value.toString());
  }

  /** Returns once the transaction is on disk. */
  public void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw new StoreFailure(e);
    }
  }

  /** Starts afresh: after an I/O error, the old transaction and statements may or may not exist. */
  public void rollBack() {
    // Opened first, so that SQLite keeps its shared index, for which a full disk would have no
    // room.
    Connection fresh = connect(jdbi);
    close();
    connection = fresh;
  }

  /** Commits a write of some size and takes it back, to show that there is room. */
  public void probe() {
    execute("INSERT INTO probe VALUES (?)", new Object[] {new byte[PROBE_BYTES]});
    commit();
    execute("DELETE FROM probe");
    commit();
  }

  void executeScript(String script) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    } catch (SQLException e) {
      throw new StoreFailure(e);
    }
  }

  void close() {
    prepared.clear();
    try {
      connection.close();
    } catch (SQLException e) {
      throw new StoreFailure(e);
    }
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(
          i + 1, values[i] instanceof Enum<?> constant ? constant.name() : values[i]);
    }
    return statement;
  }

  private static Connection connect(Jdbi jdbi) {
    try {
      Connection connection = jdbi.open().getConnection();
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException | JdbiException e) {
      throw new StoreFailure(e);
    }
  }
}
