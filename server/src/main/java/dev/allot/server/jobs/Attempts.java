package dev.allot.server.jobs;

import dev.allot.api.isolation.Usage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.MeasuredUse;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.StopCause;
import dev.allot.server.http.Page;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.Writer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every start of every task, and how it ended. */
public final class Attempts implements Participant {
  private static final String ONE = " WHERE job = ? AND task = ? AND attempt = ?";

  /**
   * Where an attempt ran.
   *
   * @param seq rises with the order of starting
   * @param taskOver whether it has ended and its task will not start again
   */
  public record Start(long seq, AttemptId id, String node, boolean ended, boolean taskOver) {}

  /** Knows what running attempts use, which is not stored. */
  public interface LiveUsage {
    @Nullable Usage of(String node, AttemptId attempt);
  }

  private final Store store;

  public Attempts(Store store) {
    this.store = store;
  }

  /** A job's attempts in the order of their starts, narrowed by whatever is given. */
  public List<Start> startedAfter(
      long seq, long job, @Nullable Integer task, @Nullable Integer attempt, int limit) {
    // One task's attempts start in the order of their numbers, which the primary key has.
    return of(job, task)
        .whereGiven("attempt = ?", attempt)
        .where(task == null ? "seq > ?" : "seq + 0 > ?", seq)
        .orderBy(task == null ? "seq" : "attempt")
        .limit(limit)
        .list(store, Attempts::startOf);
  }

  public Optional<Start> startedAt(long seq, long job) {
    return of(job, null).where("seq = ?", seq).first(store, Attempts::startOf);
  }

  /** That attempt of a task or, if none is named, its latest. */
  public Optional<Start> find(long job, int task, @Nullable Integer attempt) {
    return of(job, task)
        .whereGiven("attempt = ?", attempt)
        .orderBy("attempt DESC")
        .limit(1)
        .first(store, Attempts::startOf);
  }

  Page<AttemptStatus> list(
      AttemptId after, @Nullable Integer task, Set<Outcome> outcomes, int limit, LiveUsage live) {
    return Page.of(
        of(after.job(), task)
            .where("(task, attempt) > (?, ?)", after.task(), after.attempt())
            .whereAnyOf("outcome", outcomes)
            .orderBy("task, attempt")
            .limit(limit + 1L)
            .list(store, row -> statusOf(row, live)),
        limit);
  }

  public static void setMasterPort(Writer writer, AttemptId id, int port) {
    writer.execute(
        "UPDATE attempts SET master_port = ?" + ONE, port, id.job(), id.task(), id.attempt());
  }

  public static void setUsage(Writer writer, AttemptId id, Usage usage) {
    writer.execute(
        "UPDATE attempts SET mean_cpu = ?, peak_cpu = ?, peak_memory = ?" + ONE,
        usage.meanCpu(),
        usage.peakCpu(),
        usage.peakMemory(),
        id.job(),
        id.task(),
        id.attempt());
  }

  /** The port of the gang that an attempt is in, once its task 0 has chosen one. */
  public static Optional<Integer> masterPort(Writer writer, AttemptId member) {
    return writer.find(
        "SELECT master_port FROM attempts" + ONE + " AND master_port IS NOT NULL",
        row -> row.integer("master_port"),
        member.job(),
        0,
        member.attempt());
  }

  @Override
  public void record(Batch batch, long seq, Event event) {
    if (!(event instanceof Event.OfAttempt about)) {
      return;
    }
    Writer writer = batch.writer();
    AttemptId id = about.attempt();
    switch (about) {
      case Event.Started started ->
          writer.execute(
              "INSERT INTO attempts (job, task, attempt, seq, node, started_at) VALUES (?, ?, ?, ?,"
                  + " ?, ?)",
              id.job(),
              id.task(),
              id.attempt(),
              seq,
              started.node(),
              started.at());
      case Event.Taken _ -> setStopCause(writer, id, StopCause.PREEMPTION);
      case Event.Stopping stop -> setStopCause(writer, id, stop.cause());
      case Event.Ended ended ->
          writer.execute(
              "UPDATE attempts SET ended_at = ?, outcome = ?, sequel = ?, exit_code = ?, detail ="
                  + " nullif(?, '')"
                  + ONE,
              ended.endedAt(),
              ended.outcome(),
              ended.sequel(),
              ended.exitCode(),
              ended.detail(),
              id.job(),
              id.task(),
              id.attempt());
      default -> {}
    }
  }

  private static void setStopCause(Writer writer, AttemptId id, StopCause cause) {
    writer.execute(
        "UPDATE attempts SET stop_cause = ?" + ONE, cause, id.job(), id.task(), id.attempt());
  }

  private static Select of(long job, @Nullable Integer task) {
    return new Select("* FROM attempts").where("job = ?", job).whereGiven("task = ?", task);
  }

  private static Start startOf(Row row) {
    Sequel sequel = row.choiceOrNull("sequel", Sequel.class);
    boolean taskOver =
        sequel != null
            && sequel != Sequel.AWAIT_GANG
            && sequel != Sequel.REQUEUE
            && sequel != Sequel.RETRY;
    return new Start(row.number("seq"), idOf(row), row.text("node"), sequel != null, taskOver);
  }

  private static AttemptId idOf(Row row) {
    return new AttemptId(row.number("job"), row.integer("task"), row.integer("attempt"));
  }

  private static @Nullable Usage storedUsage(Row row) {
    return row.integerOrNull("peak_memory") == null
        ? null
        : new Usage(
            0, row.number("mean_cpu"), row.number("peak_cpu"), 0, row.number("peak_memory"));
  }

  private static AttemptStatus statusOf(Row row, LiveUsage live) {
    boolean ended = row.timeOrNull("ended_at") != null;
    Usage usage = ended ? storedUsage(row) : live.of(row.text("node"), idOf(row));
    return new AttemptStatus(
        row.integer("task"),
        row.integer("attempt"),
        row.text("node"),
        row.time("started_at"),
        row.choiceOrNull("stop_cause", StopCause.class),
        row.timeOrNull("ended_at"),
        row.choiceOrNull("outcome", Outcome.class),
        row.integerOrNull("exit_code"),
        row.textOrNull("detail"),
        usage == null ? null : MeasuredUse.of(usage, ended));
  }
}
