package dev.allot.server.store;

import java.sql.Connection;

/** Where a store is. Its {@code toString} is fit for messages, and has no password. */
public sealed interface Database permits Sqlite, Postgres {
  /** A new connection, on which each statement commits by itself. */
  Connection connect();

  /** Turns statements that define tables, written for SQLite, into this database's own. */
  String translate(String script);
}
