package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.TaskRange;
import dev.allot.core.view.UserLoad;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The unfinished jobs, and the bookkeeping of their tasks while those have no room. */
public final class Jobs {
  private static final long LONGEST_BACKOFF = 5 * Millis.MINUTE;

  /** A service's task that ran for this long starts its back-offs afresh. */
  private static final long STEADY_AFTER = 2 * LONGEST_BACKOFF;

  /** More than one task is likely to make between a backup and its restoring. */
  private static final int SKIPPED_ATTEMPTS = 10_000;

  private final Changes changes;
  private final Deferrals deferrals = new Deferrals(this);
  private final Map<String, UserLoad> loads = new HashMap<>();
  private final Volumes volumes;
  private final Map<Long, Job> byId = new LinkedHashMap<>();
  private final NavigableSet<Task> backingOff =
      new TreeSet<>(
          Comparator.comparingLong(Task::readySince)
              .thenComparingLong(task -> task.job().id())
              .thenComparingInt(Task::index));

  private final GpuDemand gpuDemand = new GpuDemand();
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

  /** The jobs whose {@code after} names this one. */
  public List<Job> dependantsOf(Job job) {
    return deferrals.dependantsOf(job);
  }

  public UserLoad loadOf(String user) {
    return loads.getOrDefault(user, UserLoad.NONE);
  }

  public GpuDemand gpuDemand() {
    return gpuDemand;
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
    JobSpec spec = job.spec();
    for (TaskRange range :
        spec.only().isEmpty()
            ? List.of(new TaskRange(0, spec.count() / job.width()))
            : spec.only()) {
      if (job.isOpen() && spec.maxRunning() == 0) {
        addWaiting(job, range.from(), range.to());
      } else {
        addDeferred(job, range);
      }
    }
    deferrals.adjust(job, job.submittedAt());
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      level.totals.jobSubmitted();
    }
  }

  void add(Job job) {
    job.holdings().add(job);
    deferrals.added(job);
    byId.put(job.id(), job);
    volumes.addUser(job);
    addLoad(job, 1, job.unfinished());
    gpuDemand.add(job, 1);
  }

  void addWaiting(Job job, int from, int to) {
    job.setReady(from, to);
    move(job, (to - from) * job.width(), null, Stage.WAITING);
    changes.readinessMoved(job);
  }

  void addDeferred(Job job, TaskRange range) {
    job.deferred.set(range.from(), range.to());
    move(job, (range.to() - range.from()) * job.width(), null, Stage.DEFERRED);
  }

  void setHold(Job job, boolean hold, long now) {
    job.amend(job.spec().toBuilder().hold(hold).build());
    deferrals.reopen(job, now);
  }

  void setPriority(Job job, int priority) {
    job.holdings().rerank(job, job.spec().toBuilder().priority(priority).build());
    changes.accountMoved(job.queue());
    changes.readinessMoved(job);
  }

  /** A task that has room is left to its end, which retires it or queues it again. */
  void scale(Job job, int count, long now) {
    int before = job.spec().count();
    gpuDemand.add(job, -1);
    job.amend(job.spec().toBuilder().count(count).build());
    gpuDemand.add(job, 1);
    for (int index = Math.min(before, count); index < Math.max(before, count); index++) {
      Task task = job.task(index);
      if (task != null && task.liveMembers > 0) {
        continue;
      }
      if (index < count) {
        addDeferred(job, new TaskRange(index, index + 1));
      } else {
        retireWaiting(job, index, now);
      }
    }
    deferrals.adjust(job, now);
    changes.readinessMoved(job);
  }

  /** Its history is kept, so that no later task of that number repeats an attempt's id. */
  private void retireWaiting(Job job, int index, long now) {
    move(job, 1, job.deferred.get(index) ? Stage.DEFERRED : Stage.WAITING, null);
    job.deferred.clear(index);
    Task task = job.task(index);
    if (job.isReady(index)) {
      job.clearReady(index);
    } else if (task != null && backingOff.remove(task)) {
      task.readySince = now;
    }
  }

  void end(Job job, long now) {
    byId.remove(job.id());
    deferrals.ended(job, now);
    addLoad(job, -1, 0);
    gpuDemand.add(job, -1);
    volumes.removeUser(job);
    job.holdings().remove(job);
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      level.totals.jobEnded(job.state());
    }
  }

  /** The job's holds have been dropped already. */
  void cancelWaiting(Job job) {

    for (Task task : List.copyOf(job.tasks.values())) {
      if (task.liveMembers == 0) {
        backingOff.remove(task);
        job.tasks.remove(task.index());
      }
    }
    clearAllReady(job);
    job.deferred.clear();
    job.cancelling = true;
    for (Stage stage : List.of(Stage.WAITING, Stage.DEFERRED)) {
      job.cancelled += job.members(stage);
      move(job, job.members(stage), stage, null);
    }
  }

  void clearAllReady(Job job) {
    job.clearAllReady();
    changes.readinessMoved(job);
  }

  private void addLoad(Job job, int jobs, long tasks) {
    loads.merge(
        job.spec().user(),
        new UserLoad(jobs, tasks),
        (load, more) -> load.jobs() + more.jobs() == 0 ? null : load.plus(more));
  }

  void move(Job job, int members, @Nullable Stage from, @Nullable Stage to) {
    for (Account account : job.accounts) {
      account.move(job.request(), members, from, to);
    }
    job.count(-members, from);
    job.count(members, to);
    if ((from == null || to == null) && !job.accounts.isEmpty()) {
      addLoad(job, 0, from == null ? members : -members);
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
  void conclude(Attempt last, Sequel sequel, long now) {
    Task task = last.task();
    Job job = task.job();
    if (job.isService() && now - last.startedAt() >= STEADY_AFTER) {
      task.failures = 0;
    }
    switch (sequel) {
      case AWAIT_GANG -> {}
      case REQUEUE, RETRY -> requeue(task, sequel == Sequel.RETRY, now);
      case RETIRED -> {
        task.clearMembers();
        move(job, 1, Stage.AWAITING_GANG, null);
      }
      case SUCCEEDED -> job.succeeded += finish(task);
      case FAILED -> job.failed += finish(task);
      case CANCELLED -> job.cancelled += finish(task);
      case PREEMPTED -> job.preempted += finish(task);
    }
    deferrals.adjust(job, now);
  }

  /** Returns how many members it had. */
  private int finish(Task task) {
    Job job = task.job();
    move(job, job.width(), Stage.AWAITING_GANG, null);
    job.tasks.remove(task.index());
    return job.width();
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
      Task task = backingOff.removeFirst();
      setReady(task);
      deferrals.adjust(task.job(), now);
      changes.any();
    }
  }

  void skipIds(long gap) {
    nextId += gap;
    for (Job job : byId.values()) {
      job.attemptsSkipped =
          SKIPPED_ATTEMPTS
              + job.tasks.values().stream()
                  .mapToInt(task -> task.attemptsMade)
                  .reduce(job.attemptsSkipped, Math::max);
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
