package dev.allot.server.store;

import java.sql.Connection;
import java.util.Optional;

/** The table of single values. */
final class Settings {
  static final String GET = "SELECT value FROM settings WHERE name = ?";
  static final String SET =
      "INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
  static final String UNSET = "DELETE FROM settings WHERE name = ?";

  private Settings() {}

  static Optional<String> get(Connection connection, String name) {
    return Sql.query(
        connection,
        GET,
        row -> row.advance() ? Optional.of(row.text("value")) : Optional.empty(),
        name);
  }

  static void set(Connection connection, String name, Object value) {
    Sql.update(connection, SET, name, value.toString());
  }
}
