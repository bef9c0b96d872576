package dev.allot.server.ledger;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.server.http.Page;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The durable record of every plan that had victims. It outlives the jobs that it names. */
public final class Ledger implements Participant {
  private static final String NEWEST_FIRST = "p.plan DESC, v.seq";

  /** A plan or a notice, and the spec of the job that it is about. */
  private record Claim(Event.Planned plan, JobSpec spec) {}

  /** It has a {@code notice} or an {@code eviction}, which is also all there is of its plan. */
  private record Notice(
      Event.@Nullable Preempting notice, Event.@Nullable Evicted eviction, JobSpec spec) {
    static Notice of(Event.Taken taken, JobSpec spec) {
      return switch (taken) {
        case Event.Preempting notice -> new Notice(notice, null, spec);
        case Event.Evicted eviction -> new Notice(null, eviction, spec);
      };
    }

    Event.Taken taken() {
      return notice != null ? notice : requireNonNull(eviction);
    }
  }

  /** What a listing keeps; a null or an empty set keeps everything. */
  record Filter(
      @Nullable String queue,
      @Nullable Long job,
      Set<Reason> reasons,
      @Nullable Long since,
      @Nullable Long until) {}

  private final Store store;

  /** This turn's plans that have named no victim so far. */
  private final Map<Long, Event.Planned> unproven = new HashMap<>();

  public Ledger(Store store) {
    this.store = store;
  }

  /** The latest entries that took a job's tasks, each with only those victims. */
  public List<Preemption> sufferedBy(long job, int limit) {
    return entries()
        .where("p.plan IN (SELECT plan FROM victims WHERE job = ?) AND v.job + 0 = ?", job, job)
        .orderBy(NEWEST_FIRST)
        .scan(store, rows -> group(rows).limit(limit).toList());
  }

  Page<Preemption> list(Filter filter, @Nullable Long below, int limit) {
    return Page.of(
        matching(filter)
            .whereGiven("p.plan < ?", below)
            .orderBy(NEWEST_FIRST)
            .scan(store, rows -> group(rows).limit(limit + 1L).toList()),
        limit);
  }

  PreemptionSums sums(Filter filter) {
    return matching(filter)
        .orderBy(NEWEST_FIRST)
        .scan(store, rows -> PreemptionSums.of(group(rows)));
  }

  @Override
  public void record(Batch batch, long seq, Event event) {
    Writer writer = batch.writer();
    switch (event) {
      case Event.Planned plan -> unproven.put(plan.plan(), plan);
      case Event.Taken notice -> recordNotice(batch, seq, notice);
      case Event.PlanSettled settled ->
          writer.execute(
              "UPDATE preemptions SET result = ?, settled_at = ? WHERE plan = ?",
              settled.result(),
              settled.at(),
              settled.plan());
      case Event.Ended ended ->
          writer.execute(
              "UPDATE victims SET outcome = ?, ended_at = ?, lost_millis = ? WHERE job = ? AND task"
                  + " = ? AND attempt = ?",
              ended.outcome(),
              ended.endedAt(),
              ended.lostMillis(),
              ended.attempt().job(),
              ended.attempt().task(),
              ended.attempt().attempt());
      default -> {}
    }
  }

  @Override
  public void beforeCommit(Batch batch) {
    unproven.clear();
  }

  private void recordNotice(Batch batch, long seq, Event.Taken notice) {
    Event.Planned plan = unproven.remove(notice.plan());
    if (plan != null) {
      JobSpec claimant = specOf(batch, plan.job());
      insertEntry(
          batch, notice, plan.job(), claimant.queue(), StoredJson.write(new Claim(plan, claimant)));
    } else if (notice instanceof Event.Evicted) {
      insertEntry(batch, notice, null, null, null);
    }
    AttemptId id = notice.attempt();
    JobSpec victim = specOf(batch, id.job());
    batch
        .writer()
        .execute(
            "INSERT INTO victims (plan, seq, job, task, attempt, queue, reason, body) VALUES (?, ?,"
                + " ?, ?, ?, ?, ?, ?)",
            notice.plan(),
            seq,
            id.job(),
            id.task(),
            id.attempt(),
            victim.queue(),
            notice.reason(),
            StoredJson.write(Notice.of(notice, victim)));
  }

  private static void insertEntry(
      Batch batch,
      Event.Taken first,
      @Nullable Long job,
      @Nullable String queue,
      @Nullable String claim) {
    batch
        .writer()
        .execute(
            "INSERT INTO preemptions (plan, at, job, queue, body) VALUES (?, ?, ?, ?, ?) ON"
                + " CONFLICT DO NOTHING",
            first.plan(),
            first.at(),
            job,
            queue,
            claim);
  }

  private static JobSpec specOf(Batch batch, long job) {
    return batch.scheduler().job(job).orElseThrow().spec();
  }

  private static Select entries() {
    return new Select(
        "p.plan, p.result, p.settled_at, p.body AS claim, v.reason, v.outcome, v.ended_at,"
            + " v.lost_millis, v.body AS notice FROM preemptions p JOIN victims v ON v.plan ="
            + " p.plan");
  }

  private static Select matching(Filter filter) {
    return entries()
        .whereUnder(filter.queue(), "p.queue", "v.queue")
        .whereGiven(
            "p.plan IN (SELECT plan FROM victims WHERE job = ? UNION SELECT plan FROM preemptions"
                + " WHERE job = ?) AND (p.job = ? OR v.job = ?)",
            filter.job())
        .whereAnyOf("v.reason", filter.reasons())
        .whereGiven("p.at >= ?", filter.since())
        .whereGiven("p.at < ?", filter.until());
  }

  /** Joins each plan's rows, which are adjacent, and reads no further than the stream is used. */
  private static Stream<Preemption> group(Row row) {
    Iterator<Preemption> entries =
        new Iterator<>() {
          private boolean more = row.advance();

          @Override
          public boolean hasNext() {
            return more;
          }

          @Override
          public Preemption next() {
            long plan = row.number("plan");
            Preemption entry = entryOf(row);
            List<Preemption.Victim> victims = new ArrayList<>();
            for (; more && row.number("plan") == plan; more = row.advance()) {
              victims.add(victimOf(row));
            }
            return entry.withVictims(victims);
          }
        };
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED), false);
  }

  private static Preemption entryOf(Row row) {
    if (row.textOrNull("claim") == null) {
      return Preemption.of(requireNonNull(row.json("notice", Notice.class).eviction()));
    }
    Claim claim = row.json("claim", Claim.class);
    Preemption entry =
        Preemption.of(claim.plan(), Long.toString(claim.plan().job()), claim.spec(), List.of());
    PlanResult result = row.choiceOrNull("result", PlanResult.class);
    return result == null ? entry : entry.settled(result, row.number("settled_at"));
  }

  private static Preemption.Victim victimOf(Row row) {
    Notice stored = row.json("notice", Notice.class);
    Preemption.Victim victim =
        Preemption.Victim.of(
            stored.taken(), Long.toString(stored.taken().attempt().job()), stored.spec());
    Outcome outcome = row.choiceOrNull("outcome", Outcome.class);
    return outcome == null
        ? victim
        : victim.ended(outcome, row.number("ended_at"), row.number("lost_millis"));
  }
}
