package dev.allot.server.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The present row of a query, by column name. */
public final class Row {
  private final ResultSet rows;

  Row(ResultSet rows) {
    this.rows = rows;
  }

  /** Moves to the next row, or at first to the first; false if there is none. */
  public boolean advance() {
    try {
      return rows.next();
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  void forEach(Consumer<Row> action) {
    while (advance()) {
      action.accept(this);
    }
  }

  public long number(String column) {
    return ((Number) requireNonNull(get(column), column)).longValue();
  }

  public int integer(String column) {
    return Math.toIntExact(number(column));
  }

  public @Nullable Integer integerOrNull(String column) {
    return get(column) instanceof Number number ? Integer.valueOf(number.intValue()) : null;
  }

  public boolean flag(String column) {
    try {
      return rows.getBoolean(column);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  public String text(String column) {
    return requireNonNull(textOrNull(column), column);
  }

  public @Nullable String textOrNull(String column) {
    return get(column) instanceof String stored ? StoredText.unescape(stored) : null;
  }

  public byte[] bytes(String column) {
    return (byte[]) requireNonNull(get(column), column);
  }

  public Instant time(String column) {
    return Instant.ofEpochMilli(number(column));
  }

  public @Nullable Instant timeOrNull(String column) {
    return get(column) instanceof Number millis ? Instant.ofEpochMilli(millis.longValue()) : null;
  }

  public <E extends Enum<E>> E choice(String column, Class<E> type) {
    return Enum.valueOf(type, text(column));
  }

  public <E extends Enum<E>> @Nullable E choiceOrNull(String column, Class<E> type) {
    String name = textOrNull(column);
    return name == null ? null : Enum.valueOf(type, name);
  }

  public <T> T json(String column, Class<T> type) {
    return StoredJson.read(text(column), type);
  }

  private @Nullable Object get(String column) {
    try {
      return rows.getObject(column);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }
}
