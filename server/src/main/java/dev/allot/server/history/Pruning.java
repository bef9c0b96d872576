package dev.allot.server.history;

import dev.allot.server.Retention;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Deletes history past its retention. Readers find what is to go; the writer only deletes. */
public final class Pruning {
  /** Few enough for one write to take milliseconds. */
  private static final int ROWS_PER_WRITE = 1000;

  private static final int TASKS_PER_WRITE = 50;

  /** A service's tasks start again without limit, so only their latest attempts are kept. */
  private static final int ATTEMPTS_PER_SERVICE_TASK = 100;

  private record Task(long job, int index) {}

  private record Finished(long id, int tasks) {}

  private final Loop loop;
  private final Store store;
  private final Retention retention;
  private volatile boolean stopping;

  public Pruning(Loop loop, Store store, Retention retention) {
    this.loop = loop;
    this.store = store;
    this.retention = retention;
  }

  public void prune() {
    long oldest = System.currentTimeMillis() - retention.age().toMillis();
    pruneJobs(oldest);
    pruneServices();
    pruneEvents(oldest);
    pruneLedger(oldest);
    pruneOperations(oldest);
  }

  /** Makes a pruning under way return early. */
  void stop() {
    stopping = true;
  }

  private void pruneJobs(long oldest) {
    long excess =
        new Select("count(*) AS n FROM jobs")
                .where("ended_at IS NOT NULL")
                .first(store, row -> row.number("n"))
                .orElseThrow()
            - retention.jobs();
    while (!stopping) {
      List<Finished> jobs =
          new Select("id, task_count FROM jobs")
              .where("ended_at < ?", excess > 0 ? Long.MAX_VALUE : oldest)
              .orderBy("ended_at, id")
              .limit(excess > 0 ? Math.min(excess, ROWS_PER_WRITE) : ROWS_PER_WRITE)
              .list(store, row -> new Finished(row.number("id"), row.integer("task_count")));
      if (jobs.isEmpty()) {
        return;
      }
      delete(jobs);
      excess -= jobs.size();
    }
  }

  private void delete(List<Finished> jobs) {
    List<Long> group = new ArrayList<>();
    long tasks = 0;
    // First, so that no rerun is worked out from a job that has lost some of its attempts.
    loop.execute(
        batch ->
            jobs.forEach(
                job -> batch.writer().execute("DELETE FROM launches WHERE job = ?", job.id())));
    for (Finished job : jobs) {
      for (int task = ROWS_PER_WRITE; task < job.tasks(); task += ROWS_PER_WRITE) {
        int below = task;
        loop.execute(
            batch ->
                batch
                    .writer()
                    .execute("DELETE FROM attempts WHERE job = ? AND task < ?", job.id(), below));
      }
      group.add(job.id());
      tasks += job.tasks();
      if (tasks >= ROWS_PER_WRITE || job.equals(jobs.getLast())) {
        loop.execute(
            batch ->
                group.forEach(
                    id -> {
                      batch.writer().execute("DELETE FROM attempts WHERE job = ?", id);
                      batch.writer().execute("DELETE FROM jobs WHERE id = ?", id);
                    }));
        group.clear();
        tasks = 0;
      }
    }
  }

  private void pruneServices() {
    List<Task> crowded =
        new Select(
                """
                job, task FROM attempts WHERE job IN
                  (SELECT id FROM jobs WHERE state IN ('PENDING', 'RUNNING') AND kind = 'SERVICE')
                GROUP BY job, task HAVING count(*) > %d\
                """
                    .formatted(ATTEMPTS_PER_SERVICE_TASK))
            .list(store, row -> new Task(row.number("job"), row.integer("task")));
    for (int from = 0; from < crowded.size() && !stopping; from += TASKS_PER_WRITE) {
      List<Task> some = crowded.subList(from, Math.min(from + TASKS_PER_WRITE, crowded.size()));
      loop.execute(batch -> some.forEach(task -> keepLatestAttempts(batch.writer(), task)));
    }
  }

  private static void keepLatestAttempts(Writer writer, Task task) {
    writer.execute(
        """
        DELETE FROM attempts WHERE job = ? AND task = ? AND attempt <=
          (SELECT attempt FROM attempts WHERE job = ? AND task = ? ORDER BY attempt DESC LIMIT 1 OFFSET ?)\
        """,
        task.job(),
        task.index(),
        task.job(),
        task.index(),
        ATTEMPTS_PER_SERVICE_TASK);
  }

  private void pruneEvents(long oldest) {
    long needless = loop.read(batch -> batch.journal().snapshotSeq());
    deleteThrough(
        "events",
        "seq",
        Math.min(needless, lastExpired("events", "seq", retention.events(), oldest)),
        "events");
  }

  private void pruneLedger(long oldest) {
    deleteThrough(
        "preemptions",
        "plan",
        lastExpired("preemptions", "plan", retention.preemptions(), oldest),
        "victims",
        "preemptions");
  }

  private void pruneOperations(long oldest) {
    long last = lastExpired("operations", "seq", retention.events(), oldest);
    deleteThrough("operations", "seq", last, "operations");
  }

  /** The highest key that is too old or beyond the count, in a table whose keys rise with time. */
  private long lastExpired(String table, String key, long kept, long oldest) {
    Function<Row, Long> keyOf = row -> row.number(key);
    String keys = key + " FROM " + table;
    long last = new Select(keys).orderBy(key + " DESC").limit(1).first(store, keyOf).orElse(0L);
    long byAge =
        new Select(keys)
                .where("at >= ?", oldest)
                .orderBy(key)
                .limit(1)
                .first(store, keyOf)
                .orElse(last + 1)
            - 1;
    long byCount =
        new Select(keys)
            .orderBy(key + " DESC")
            .limit(1)
            .offset(kept)
            .first(store, keyOf)
            .orElse(0L);
    return Math.max(byAge, byCount);
  }

  private void deleteThrough(String table, String key, long last, String... from) {
    while (!stopping) {
      List<Long> keys =
          new Select(key + " FROM " + table)
              .where(key + " <= ?", last)
              .orderBy(key)
              .limit(ROWS_PER_WRITE)
              .list(store, row -> row.number(key));
      if (keys.isEmpty()) {
        return;
      }
      loop.execute(
          batch ->
              Stream.of(from)
                  .forEach(
                      each ->
                          batch
                              .writer()
                              .execute(
                                  "DELETE FROM " + each + " WHERE " + key + " <= ?",
                                  keys.getLast())));
    }
  }
}
