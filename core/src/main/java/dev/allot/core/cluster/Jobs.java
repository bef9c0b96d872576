package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The unfinished jobs, and the bookkeeping of their tasks while those have no room. */
public final class Jobs {
  private static final long LONGEST_BACKOFF = 5 * Millis.MINUTE;

  private final Changes changes;
  private final Volumes volumes;
  private final Map<Long, Job> byId = new LinkedHashMap<>();
  private final NavigableSet<Task> backingOff =
      new TreeSet<>(
          Comparator.comparingLong(Task::readySince)
              .thenComparingLong(task -> task.job().id())
              .thenComparingInt(Task::index));

  long nextId = 1;

  Jobs(Changes changes, Volumes volumes) {
    this.volumes = volumes;
    this.changes = changes;
  }

  /** In order of submission. */
  public Collection<Job> all() {
    return Collections.unmodifiableCollection(byId.values());
  }

  public @Nullable Job find(long id) {
    return byId.get(id);
  }

  public long nextId() {
    return nextId;
  }

  public long nextBackoffEnd() {
    return backingOff.isEmpty() ? Millis.NEVER : backingOff.first().readySince;
  }

  Job get(long id) {
    return requireNonNull(byId.get(id));
  }

  void submit(Job job) {
    add(job);
    nextId = job.id() + 1;
    addWaiting(job, 0, job.spec().count() / job.width());
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      level.totals.jobSubmitted();
    }
  }

  void add(Job job) {
    Cohort rank = job.holdings().ranks.computeIfAbsent(job.rank(), _ -> new Cohort());
    Cohort user = job.holdings().users.computeIfAbsent(job.spec().user(), _ -> new Cohort());
    rank.jobs.add(job);
    user.jobs.add(job);
    List<Account> accounts = new ArrayList<>(List.of(rank.account(), user.account()));
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      accounts.add(level.holdings(job.pool()).account());
    }
    job.accounts = List.copyOf(accounts);
    byId.put(job.id(), job);
    volumes.addUser(job);
  }

  void addWaiting(Job job, int from, int to) {
    job.setReady(from, to);
    move(job, (to - from) * job.width(), null, Stage.WAITING);
    changes.readinessMoved(job);
  }

  void end(Job job) {
    byId.remove(job.id());
    volumes.removeUser(job);
    leave(job.holdings().ranks, job.rank(), job);
    leave(job.holdings().users, job.spec().user(), job);
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      level.totals.jobEnded(job.state());
    }
  }

  private static <K> void leave(Map<K, Cohort> cohorts, K key, Job job) {
    cohorts.computeIfPresent(
        key, (_, cohort) -> cohort.jobs.remove(job) && cohort.jobs.isEmpty() ? null : cohort);
  }

  /** The job's holds have been dropped already. */
  void cancelWaiting(Job job) {
    int waiting = job.readyCount();
    for (Task task : List.copyOf(job.tasks.values())) {
      if (task.liveMembers == 0) {
        waiting += backingOff.remove(task) ? 1 : 0;
        job.tasks.remove(task.index());
      }
    }
    job.clearAllReady();
    job.cancelling = true;
    job.cancelled += waiting * job.width();
    move(job, waiting * job.width(), Stage.WAITING, null);
    changes.readinessMoved(job);
  }

  void move(Job job, int members, @Nullable Stage from, @Nullable Stage to) {
    for (Account account : job.accounts) {
      account.move(job.request(), members, from, to);
    }
    changes.accountMoved(job.queue());
  }

  void clearReady(Task task) {
    task.job().clearReady(task.index());
    if (task.job().readyCount() == 0) {
      changes.readinessMoved(task.job());
    }
  }

  void setReady(Task task) {
    Job job = task.job();
    job.setReady(task.index(), task.index() + 1);
    changes.readinessMoved(job);
    if (!task.hasHistory()) {
      job.tasks.remove(task.index());
    }
  }

  /** Acts on what became of a task, once its last member has ended. */
  void conclude(Task task, Sequel sequel, long now) {
    Job job = task.job();
    switch (sequel) {
      case AWAIT_GANG -> {
        return;
      }
      case REQUEUE, RETRY -> {
        requeue(task, sequel == Sequel.RETRY, now);
        return;
      }
      case SUCCEEDED -> job.succeeded += job.width();
      case FAILED -> job.failed += job.width();
      case CANCELLED -> job.cancelled += job.width();
      case PREEMPTED -> job.preempted += job.width();
    }
    move(job, job.width(), Stage.AWAITING_GANG, null);
    job.tasks.remove(task.index());
  }

  private void requeue(Task task, boolean costsRetry, long now) {
    if (task.setback != Outcome.PREEMPTED) {
      renewClaimBudget(task);
    }
    task.clearMembers();
    task.readySince =
        costsRetry ? now + backoff(task.job().spec().retryBackoff(), task.failures++) : now;
    move(task.job(), task.job().width(), Stage.AWAITING_GANG, Stage.WAITING);
    if (task.readySince > now) {
      backOff(task);
    } else {
      setReady(task);
    }
  }

  private static long backoff(long first, int earlierFailures) {
    return Math.max(
        first, (long) Math.min(LONGEST_BACKOFF, Math.scalb((double) first, earlierFailures)));
  }

  void backOff(Task task) {
    backingOff.add(task);
  }

  void endBackoffs(long now) {
    while (nextBackoffEnd() <= now) {
      setReady(backingOff.removeFirst());
      changes.any();
    }
  }

  void renewClaimBudgets() {
    for (Job job : byId.values()) {
      job.tasks.values().forEach(Jobs::renewClaimBudget);
      job.tasks.values().removeIf(task -> !task.hasHistory());
    }
  }

  private static void renewClaimBudget(Task task) {
    task.wins = 0;
    task.borrowingWins = 0;
  }
}
