package dev.allot.server.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds changes back until a query or the commit, and sends them to PostgreSQL together. A small
 * turn takes one round trip, from BEGIN to COMMIT.
 *
 * <p>Changes to different tables do not depend on each other, so a change joins the last run on its
 * table if that is of the same statement. A long run is sent as a batch, which is planned once.
 */
final class Pipeline implements Transactions {
  private static final Pattern ONE_TABLE =
      Pattern.compile(
          "\\s*(?:INSERT INTO|UPDATE|DELETE FROM) (\\w+)(?!.*\\b(?:SELECT|FROM|USING)\\b).*",
          Pattern.DOTALL | Pattern.CASE_INSENSITIVE);
  private static final int SHORTEST_BATCH = 16;
  private static final int LONGEST_SCRIPT = 200;
  private static final Object[] NO_VALUES = {};

  private record Run(String sql, List<@Nullable Object[]> rows) {}

  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared, and a copy would cost.
  private record Step(String sql, @Nullable Object[] values) {}

  private final Connection connection;
  private final long epoch;
  private final Map<String, Optional<String>> tablesBySql = new HashMap<>();
  private final Map<String, Run> lastRuns = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();
  private final List<Step> script = new ArrayList<>();
  private boolean begun;

  Pipeline(Connection connection, long epoch) {
    this.connection = connection;
    this.epoch = epoch;
    // A plan made while a table was empty is kept as it grows, and must not be a scan.
    Sql.run(connection, "SET enable_seqscan = off");
  }

  @Override
  public void change(String sql, @Nullable Object[] values) {
    if (!begun) {
      begun = true;
      script.add(new Step("BEGIN", NO_VALUES));
      script.add(new Step(Lease.HOLD, new Object[] {epoch}));
    }
    Optional<String> table = tablesBySql.computeIfAbsent(sql, Pipeline::onlyTableOf);
    Run run = table.map(lastRuns::get).orElse(null);
    if (run == null || !run.sql().equals(sql)) {
      run = new Run(sql, new ArrayList<>());
      runs.add(run);
      if (table.isPresent()) {
        lastRuns.put(table.get(), run);
      } else {
        lastRuns.clear();
      }
    }
    run.rows().add(values);
  }

  @Override
  public void query(String sql, @Nullable Object[] values, Consumer<Row> each) throws SQLException {
    scriptRuns();
    script.add(new Step(sql, values));
    int earlier = script.size() - 1;
    try (PreparedStatement statement = takeScript()) {
      statement.execute();
      for (int step = 0; step < earlier; step++) {
        statement.getMoreResults();
      }
      try (ResultSet rows = statement.getResultSet()) {
        new Row(rows).forEach(each);
      }
    }
  }

  @Override
  public void commit() throws SQLException {
    if (begun) {
      scriptRuns();
      script.add(new Step("COMMIT", NO_VALUES));
      sendScript();
      begun = false;
    }
  }

  /** Moves the runs to the script, and sends what cannot wait there. */
  private void scriptRuns() throws SQLException {
    for (Run run : runs) {
      if (run.rows().size() < SHORTEST_BATCH) {
        run.rows().forEach(values -> script.add(new Step(run.sql(), values)));
        if (script.size() >= LONGEST_SCRIPT) {
          sendScript();
        }
      } else {
        sendScript();
        sendBatch(run);
      }
    }
    runs.clear();
    lastRuns.clear();
  }

  private void sendBatch(Run run) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(run.sql())) {
      for (@Nullable Object[] values : run.rows()) {
        Sql.bind(statement, 0, values);
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  private void sendScript() throws SQLException {
    if (!script.isEmpty()) {
      try (PreparedStatement statement = takeScript()) {
        statement.execute();
      }
    }
  }

  private PreparedStatement takeScript() throws SQLException {
    PreparedStatement statement =
        connection.prepareStatement(
            script.stream().map(Step::sql).collect(Collectors.joining(";")));
    int bound = 0;
    for (Step step : script) {
      Sql.bind(statement, bound, step.values());
      bound += step.values().length;
    }
    script.clear();
    return statement;
  }

  private static Optional<String> onlyTableOf(String sql) {
    Matcher matcher = ONE_TABLE.matcher(sql);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }
}
