package dev.allot.server.usage;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.JobStatus;
import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps the totals from which {@link UsageRoutes} works out any period's use.
 *
 * <p>An attempt's time in a period is its end less its start, each clamped to the period. So it is
 * enough to sum starts and ends by the quarter of an hour in which they fall, and an attempt costs
 * the same however long it runs. One that still runs is booked as ending in the quarter {@link
 * #RUNNING}. Sums are of whole milliseconds for each size of task, and so are exact.
 */
public final class Usage implements Participant {
  /** Every time zone's days and hours begin on one. */
  static final long QUARTER = 15 * Millis.MINUTE;

  static final long RUNNING = Millis.NEVER;

  private static final String ADD =
      """
      INSERT INTO usage_totals
        (quarter, queue, submitter, revocable, resources, net_ends, net_millis, preempted, lost_millis)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (quarter, queue, submitter, revocable, resources) DO UPDATE SET
        net_ends = usage_totals.net_ends + excluded.net_ends,
        net_millis = usage_totals.net_millis + excluded.net_millis,
        preempted = usage_totals.preempted + excluded.preempted,
        lost_millis = usage_totals.lost_millis + excluded.lost_millis\
      """;

  private static final String DROP_IF_IDLE =
      """
      DELETE FROM usage_totals WHERE quarter = ? AND queue = ? AND submitter = ? AND revocable = ?
        AND resources = ? AND net_ends = 0\
      """;

  private record Account(String queue, String user, boolean revocable, String resources) {
    Account(String queue, String user, Tier tier, Resources resources) {
      this(queue, user, tier == Tier.REVOCABLE, StoredJson.write(resources));
    }
  }

  private record Key(long quarter, Account account) {}

  private static final class Sums {
    long netEnds;
    long netMillis;
    long preempted;
    long lostMillis;
  }

  /** By job, since the scheduler has forgotten a job when its last end is recorded. */
  private final Map<Long, Account> accounts = new HashMap<>();

  private final Map<Key, Sums> turn = new HashMap<>();

  @Override
  public void record(Batch batch, long seq, Event event) {
    switch (event) {
      case Event.Started started ->
          book(accountOf(batch, started.attempt().job()), started.at(), -1);
      case Event.Ended ended -> {
        Sums sums = book(accountOf(batch, ended.attempt().job()), ended.endedAt(), 1);
        sums.preempted += ended.outcome() == Outcome.PREEMPTED ? 1 : 0;
        sums.lostMillis += ended.lostMillis();
      }
      case Event.JobEnded ended -> accounts.remove(ended.job());
      default -> {}
    }
  }

  @Override
  public void beforeCommit(Batch batch) {
    turn.forEach((key, sums) -> store(batch.writer(), key.quarter(), key.account(), sums));
    turn.clear();
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    turn.clear();
    accounts.clear();
  }

  static long quarterOf(long time) {
    return time - Math.floorMod(time, QUARTER);
  }

  /** {@code sign} is 1 for an end and -1 for a start. */
  private Sums book(Account account, long time, int sign) {
    turn.computeIfAbsent(new Key(RUNNING, account), _ -> new Sums()).netEnds -= sign;
    long quarter = quarterOf(time);
    Sums sums = turn.computeIfAbsent(new Key(quarter, account), _ -> new Sums());
    sums.netEnds += sign;
    sums.netMillis += sign * (time - quarter);
    return sums;
  }

  private Account accountOf(Batch batch, long job) {
    return accounts.computeIfAbsent(
        job,
        _ ->
            batch
                .scheduler()
                .job(job)
                .map(view -> accountOf(view.spec()))
                .orElseGet(() -> storedAccountOf(batch.writer(), job)));
  }

  private static Account accountOf(JobSpec spec) {
    return new Account(spec.queue(), spec.user(), spec.tier(), requireNonNull(spec.resources()));
  }

  private static Account storedAccountOf(Writer writer, long id) {
    JobStatus job = Jobs.statusOf(writer, id);
    return new Account(job.queue(), job.user(), job.tier(), job.resources());
  }

  private static void store(Writer writer, long quarter, Account account, Sums sums) {
    if (quarter == RUNNING && sums.netEnds == 0) {
      return;
    }
    writer.execute(
        ADD,
        quarter,
        account.queue(),
        account.user(),
        account.revocable(),
        account.resources(),
        sums.netEnds,
        sums.netMillis,
        sums.preempted,
        sums.lostMillis);
    if (quarter == RUNNING && sums.netEnds < 0) {
      writer.execute(
          DROP_IF_IDLE,
          quarter,
          account.queue(),
          account.user(),
          account.revocable(),
          account.resources());
    }
  }
}
