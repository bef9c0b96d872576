package dev.allot.server.store;

import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a writer's statements reach the database. The first change begins a transaction. */
sealed interface Transactions permits Immediate, Pipeline {
  void change(String sql, @Nullable Object[] values) throws SQLException;

  /** Sees every change so far. */
  void query(String sql, @Nullable Object[] values, Consumer<Row> each) throws SQLException;

  void commit() throws SQLException;
}
