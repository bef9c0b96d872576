package dev.allot.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.agent.Launch;
import dev.allot.api.wire.JobStatus;
import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import dev.allot.server.http.Call;
import dev.allot.server.http.Page;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every job's row, kept in step with the scheduler so that readers need not ask the loop. */
public final class Jobs implements Participant {
  /** How much of a command is listed and searched, so that a page of jobs stays small. */
  private static final int SHOWN_COMMAND_CHARS = 4096;

  private static final String SET_PROGRESS =
      """
      UPDATE jobs SET state = ?, pending = ?, running = ?, succeeded = ?, failed = ?, cancelled = ?,
        preempted = ?, healthy = ?, cancelling = ?, started_at = coalesce(started_at, ?), ended_at = ?
      WHERE id = ?\
      """;

  /** What never changes and is never filtered on. */
  private record Body(
      String name,
      List<String> command,
      Resources resources,
      Tier tier,
      long timeLimit,
      List<JobStatus.After> after,
      int maxRunning) {}

  /** What a repeat of a submission is checked against, and answered with. */
  record Receipt(String bodyHash, long job, List<String> warnings) {}

  /**
   * What a listing keeps; a null or an empty set keeps everything.
   *
   * @param commandsOf the one user whose commands the search may look into
   */
  record Filter(
      Set<JobState> states,
      @Nullable String queue,
      @Nullable String user,
      @Nullable String search,
      @Nullable Long below,
      @Nullable String commandsOf) {}

  private final Store store;
  private final Set<Long> changed = new LinkedHashSet<>();

  public Jobs(Store store) {
    this.store = store;
  }

  public Optional<JobStatus> find(long id) {
    return new Select("* FROM jobs").where("id = ?", id).first(store, Jobs::statusOf);
  }

  /** The job that a call's path names. */
  public JobStatus require(Call call) {
    return find(call.id()).orElseThrow(call::noSuchJob);
  }

  /** A job that is known to have a row, as the present turn sees it. */
  public static JobStatus statusOf(Writer writer, long id) {
    return writer.find("SELECT * FROM jobs WHERE id = ?", Jobs::statusOf, id).orElseThrow();
  }

  /** How the tasks of an unfinished job are run. */
  public static Launch launchOf(Writer writer, long job) {
    return writer
        .find("SELECT body FROM launches WHERE job = ?", row -> row.json("body", Launch.class), job)
        .orElseThrow();
  }

  Page<JobStatus> list(Filter filter, int limit) {
    Select select =
        new Select("* FROM jobs")
            .whereAnyOf("state", filter.states())
            .whereUnder(filter.queue(), "queue")
            .whereGiven("submitter = ?", filter.user())
            .whereGiven("id < ?", filter.below());
    if (filter.search() != null) {
      String text = filter.search().strip().toLowerCase(Locale.ROOT);
      String pattern = "%" + text.replaceAll("[!%_]", "!$0") + "%";
      select.where(
          "CAST(id AS TEXT) = ? OR search_name LIKE ? ESCAPE '!'"
              + " OR (submitter = coalesce(?, submitter) AND search_command LIKE ? ESCAPE '!')",
          text,
          pattern,
          filter.commandsOf(),
          pattern);
    }
    return Page.of(select.orderBy("id DESC").limit(limit + 1L).list(store, Jobs::statusOf), limit);
  }

  static Optional<Receipt> receiptOf(Writer writer, String key) {
    return writer.find(
        "SELECT receipt FROM jobs WHERE idempotency_key = ?",
        row -> row.json("receipt", Receipt.class),
        key);
  }

  /** Stores a job that was just admitted. {@code storedLaunch} is the stored form of its launch. */
  static void insert(
      Writer writer,
      long id,
      JobSpec spec,
      long submittedAt,
      Launch launch,
      String storedLaunch,
      @Nullable String key,
      Receipt receipt) {
    List<String> shown = clip(launch.command());
    Body body =
        new Body(
            spec.name(),
            shown,
            requireNonNullElse(spec.resources(), Resources.NONE),
            spec.tier(),
            spec.timeLimit(),
            spec.after().stream().limit(JobStatus.MOST_AFTER).map(JobStatus.After::of).toList(),
            spec.maxRunning());
    writer.execute(
        """
        INSERT INTO jobs (id, state, queue, submitter, search_name, search_command, task_count, gang,
          kind, priority, on_hold, submitted_at, pending, idempotency_key, receipt, body)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\
        """,
        id,
        JobState.PENDING,
        spec.queue(),
        spec.user(),
        spec.name().toLowerCase(Locale.ROOT),
        String.join(" ", shown).toLowerCase(Locale.ROOT),
        spec.count(),
        spec.gang(),
        spec.kind(),
        spec.priority(),
        spec.hold(),
        submittedAt,
        spec.size(),
        key,
        key == null ? null : StoredJson.write(receipt),
        StoredJson.write(body));
    writer.execute(
        "INSERT INTO launches (job, spec, body) VALUES (?, ?, ?)",
        id,
        launch.interactive() == null ? StoredJson.write(spec) : null,
        storedLaunch);
  }

  @Override
  public void record(Batch batch, long seq, Event event) {
    Writer writer = batch.writer();
    switch (event) {
      case Event.Ended ended -> {
        changed.add(ended.attempt().job());
        recordFailure(writer, ended);
      }
      case Event.JobEnded ended -> {
        setProgress(writer, ended.job(), ended.state(), ended.tasks(), 0, false, null, ended.at());
        writer.execute(
            "DELETE FROM launches WHERE job = ? AND (? OR spec IS NULL)",
            ended.job(),
            ended.state() == JobState.SUCCEEDED);
      }
      case Event.HoldChanged hold -> amend(writer, hold, "on_hold", hold.hold());
      case Event.PriorityChanged rank -> amend(writer, rank, "priority", rank.priority());
      case Event.Scaled scaled -> amend(writer, scaled, "task_count", scaled.count());
      case Event.CancelRequested cancel -> amend(writer, cancel, "cancel_cause", cancel.cause());
      case Event.Submitted _, Event.Planned _, Event.PlanSettled _, Event.Checkpointed _ -> {}
      case Event.OfAttempt about -> changed.add(about.attempt().job());
      default -> {}
    }
  }

  @Override
  public void beforeCommit(Batch batch) {
    for (long id : changed) {
      batch
          .scheduler()
          .job(id)
          .ifPresent(
              job ->
                  setProgress(
                      batch.writer(),
                      id,
                      job.state(),
                      job.tasks(),
                      job.healthy(),
                      job.cancelling(),
                      job.startedAt(),
                      null));
    }
    changed.clear();
  }

  private void amend(Writer writer, Event.OfJob event, String column, @Nullable Object value) {
    writer.execute("UPDATE jobs SET " + column + " = ? WHERE id = ?", value, event.job());
    changed.add(event.job());
  }

  /**
   * Keeps the first failure that no retry follows. In a gang, that is known only at its last end.
   */
  private static void recordFailure(Writer writer, Event.Ended ended) {
    long job = ended.attempt().job();
    if (ended.sequel() == Sequel.RETRY || ended.sequel() == Sequel.REQUEUE) {
      writer.execute("UPDATE jobs SET exit_code = NULL, detail = NULL WHERE id = ? AND gang", job);
    } else if (ended.outcome() == Outcome.FAILED) {
      writer.execute(
          "UPDATE jobs SET exit_code = nullif(?, 0), detail = ? WHERE id = ? AND detail IS NULL",
          ended.exitCode(),
          ended.detail(),
          job);
    }
  }

  private static void setProgress(
      Writer writer,
      long job,
      JobState state,
      TaskCounts tasks,
      int healthy,
      boolean cancelling,
      @Nullable Long startedAt,
      @Nullable Long endedAt) {
    writer.execute(
        SET_PROGRESS,
        state,
        tasks.pending(),
        tasks.running(),
        tasks.succeeded(),
        tasks.failed(),
        tasks.cancelled(),
        tasks.preempted(),
        healthy,
        cancelling,
        startedAt,
        endedAt,
        job);
  }

  private static List<String> clip(List<String> command) {
    List<String> shown = new ArrayList<>();
    int room = SHOWN_COMMAND_CHARS;
    for (String argument : command) {
      if (argument.length() >= room) {
        int end =
            room > 0 && Character.isHighSurrogate(argument.charAt(room - 1)) ? room - 1 : room;
        shown.add(argument.substring(0, end) + "…");
        break;
      }
      shown.add(argument);
      room -= argument.length() + 1;
    }
    return shown;
  }

  private static JobStatus statusOf(Row row) {
    Body body = row.json("body", Body.class);
    JobState state = row.choice("state", JobState.class);
    JobKind kind = row.choice("kind", JobKind.class);
    String detail = row.textOrNull("detail");
    TaskCounts tasks =
        new TaskCounts(
            row.integer("pending"),
            row.integer("running"),
            row.integer("succeeded"),
            row.integer("failed"),
            row.integer("cancelled"),
            row.integer("preempted"));
    return new JobStatus(
        Long.toString(row.number("id")),
        body.name(),
        row.text("queue"),
        row.text("submitter"),
        kind,
        state,
        tasks,
        body.command(),
        body.resources(),
        row.integer("task_count"),
        kind == JobKind.SERVICE ? row.integerOrNull("healthy") : null,
        row.flag("gang"),
        body.tier(),
        row.integer("priority"),
        row.flag("on_hold") && row.timeOrNull("ended_at") == null,
        body.after(),
        body.maxRunning() == 0 ? null : body.maxRunning(),
        body.timeLimit() == Millis.NEVER ? null : Duration.ofMillis(body.timeLimit()),
        row.time("submitted_at"),
        row.timeOrNull("started_at"),
        row.timeOrNull("ended_at"),
        row.flag("cancelling"),
        row.textOrNull("cancel_cause"),
        state == JobState.SUCCEEDED ? Integer.valueOf(0) : row.integerOrNull("exit_code"),
        detail == null || detail.isEmpty() ? null : detail);
  }
}
