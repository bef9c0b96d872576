package dev.allot.server.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs each statement on SQLite at once. It keeps them prepared, because a few of them make up
 * nearly all of a task's cost.
 */
final class Immediate implements Transactions {
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Immediate(Connection connection) {
    this.connection = connection;
  }

  @Override
  public void change(String sql, @Nullable Object[] values) throws SQLException {
    connection.setAutoCommit(false);
    bind(sql, values).executeUpdate();
  }

  @Override
  public void query(String sql, @Nullable Object[] values, Consumer<Row> each) throws SQLException {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      new Row(rows).forEach(each);
    }
  }

  @Override
  public void commit() throws SQLException {
    connection.setAutoCommit(true);
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    Sql.bind(statement, 0, values);
    return statement;
  }
}
