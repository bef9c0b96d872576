package dev.allot.server.store;

import dev.allot.core.quota.QueueConfig;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query for a reader, put together from fixed SQL and bound values. */
public final class Select {
  private final StringBuilder sql;
  private final List<@Nullable Object> values = new ArrayList<>();
  private String joiner = " WHERE ";

  public Select(String columnsAndTables) {
    sql = new StringBuilder("SELECT ").append(columnsAndTables);
  }

  public Select where(String condition, @Nullable Object... bound) {
    sql.append(joiner).append('(').append(condition).append(')');
    joiner = " AND ";
    Collections.addAll(values, bound);
    return this;
  }

  /** Adds the condition only if there is a value, which then stands for each of its marks. */
  public Select whereGiven(String condition, @Nullable Object value) {
    int marks = (int) condition.chars().filter(c -> c == '?').count();
    return value == null ? this : where(condition, Collections.nCopies(marks, value).toArray());
  }

  /** With no choices, every row passes. */
  public Select whereAnyOf(String column, Set<? extends Enum<?>> choices) {
    String marks = String.join(", ", Collections.nCopies(choices.size(), "?"));
    return choices.isEmpty()
        ? this
        : where(column + " IN (" + marks + ")", choices.stream().map(Enum::name).toArray());
  }

  /** Keeps the rows in which any of the columns names the queue, or one below it. */
  public Select whereUnder(@Nullable String queue, String... columns) {
    if (queue == null || queue.equals(QueueConfig.ROOT)) {
      return this;
    }
    String condition =
        Stream.of(columns)
            .map(column -> "substr(" + column + " || '/', 1, length(?)) = ?")
            .collect(Collectors.joining(" OR "));
    return whereGiven(condition, queue + "/");
  }

  public Select orderBy(String columns) {
    sql.append(" ORDER BY ").append(columns);
    return this;
  }

  public Select limit(long rows) {
    sql.append(" LIMIT ?");
    values.add(rows);
    return this;
  }

  public Select offset(long rows) {
    sql.append(" OFFSET ?");
    values.add(rows);
    return this;
  }

  public <T> List<T> list(Store store, Function<Row, T> mapper) {
    return store.query(
        sql.toString(),
        row -> {
          List<T> all = new ArrayList<>();
          while (row.advance()) {
            all.add(mapper.apply(row));
          }
          return all;
        },
        values.toArray());
  }

  public <T> Optional<T> first(Store store, Function<Row, T> mapper) {
    return list(store, mapper).stream().findFirst();
  }

  /** Folds rows as they come, for results too large to list. The fold calls {@link Row#advance}. */
  public <T> T scan(Store store, Function<Row, T> fold) {
    return store.stream(sql.toString(), fold, values.toArray());
  }
}
