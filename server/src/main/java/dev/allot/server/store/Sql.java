package dev.allot.server.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps of JDBC that every part of the store takes. */
final class Sql {
  private static final Logger LOG = LoggerFactory.getLogger(Sql.class);

  /** PostgreSQL's states for a connection that broke, that it ended, or that became read-only. */
  private static final Pattern CONNECTION_LOST = Pattern.compile("08...|57P..|25P0[34]|25006");

  /** What {@code hold_lease} raises. */
  private static final String DEPOSED = "AL001";

  private static final int ROWS_PER_FETCH = 1000;

  private Sql() {}

  /** Binds values from the mark after {@code before} on. An enum is stored by its name. */
  static void bind(PreparedStatement statement, int before, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(
          before + i + 1,
          switch (values[i]) {
            case Enum<?> constant -> constant.name();
            case String text -> StoredText.escape(text);
            case null, default -> values[i];
          });
    }
  }

  static <T> T query(
      Connection connection, String sql, Function<Row, T> fold, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, 0, values);
      statement.setFetchSize(ROWS_PER_FETCH);
      try (ResultSet rows = statement.executeQuery()) {
        return fold.apply(new Row(rows));
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** As {@link #query}, in a transaction, outside which PostgreSQL sends all rows at once. */
  static <T> T fetch(
      Connection connection, String sql, Function<Row, T> fold, @Nullable Object... values) {
    try {
      connection.setAutoCommit(false);
      T result = query(connection, sql, fold, values);
      connection.setAutoCommit(true);
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Returns how many rows changed. */
  static int update(Connection connection, String sql, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, 0, values);
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs any number of statements that have no values. */
  static void run(Connection connection, String script) {
    try (Statement statement = connection.createStatement()) {
      // Only executeUpdate takes SQLite past the first, and only execute lets one return rows.
      if (connection instanceof PGConnection) {
        statement.execute(script);
      } else {
        statement.executeUpdate(script);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Closes a connection that may be broken. What it has not committed is undone. */
  static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A connection did not close cleanly", e);
    }
  }

  /** Fails whatever another thread is waiting for on a connection to PostgreSQL. */
  static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("A connection could not be aborted", e);
    }
  }

  static RuntimeException failure(SQLException e) {
    String state = Objects.toString(e.getSQLState(), "");
    if (state.equals(DEPOSED)) {
      return new Unavailable("another server has taken the lead, so nothing was changed", e);
    } else if (CONNECTION_LOST.matcher(state).matches()) {
      return new Unavailable(
          "the connection to the database was lost, so a change may or may not have been made: "
              + Objects.requireNonNullElse(e.getNextException(), e).getMessage(),
          e);
    }
    return new StoreFailure(Objects.requireNonNullElse(e.getNextException(), e));
  }
}
