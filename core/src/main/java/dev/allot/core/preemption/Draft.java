package dev.allot.core.preemption;

import dev.allot.core.cluster.Account;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Stage;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The queues' use as it would be with some victims gone and some claimants placed. */
final class Draft {
  private static final class Change {
    /** From launched victims alone. */
    final Amounts launchedGone = new Amounts();

    final Amounts all = new Amounts();
    long attemptsGone;
  }

  private static final Change NO_CHANGE = new Change();

  private final Map<Account, Change> changes = new HashMap<>();
  private final Map<Job, List<Change>> byJob = new HashMap<>();

  long use(Account account, int dimension) {
    return account.use(dimension) + changeOf(account).all.get(dimension);
  }

  /**
   * Use without the present pass's starts. A launched task is judged by this, since a start that is
   * then erased must not be what exposed it.
   */
  long launchedUse(Account account, int dimension) {
    return account.use(dimension)
        - account.amount(Stage.PENCILLED, dimension)
        - changeOf(account).launchedGone.get(dimension);
  }

  long runningAttempts(Account account) {
    return account.tasks(Stage.RUNNING) - changeOf(account).attemptsGone;
  }

  long headroom(Limit limit) {
    Account account = limit.queue().account();
    return limit.amount()
        - account.committed(limit.dimension())
        - changeOf(account).all.get(limit.dimension());
  }

  void setGone(Victim victim, boolean gone) {
    victim.gone = gone;
    int attempts = gone ? victim.members.size() : -victim.members.size();
    for (Change change : changesOf(victim.job)) {
      change.all.add(victim.job.request(), -attempts);
      if (victim.launched) {
        change.launchedGone.add(victim.job.request(), attempts);
        change.attemptsGone += attempts;
      }
    }
  }

  /** Places tasks of the claimant's job, or with a negative number takes them out again. */
  void addTasks(Job job, int tasks) {
    changesOf(job).forEach(change -> change.all.add(job.taskRequest(), tasks));
  }

  private List<Change> changesOf(Job job) {
    List<Change> known = byJob.get(job);
    if (known == null) {
      known = new ArrayList<>();
      for (Account account : job.accounts()) {
        known.add(changes.computeIfAbsent(account, _ -> new Change()));
      }
      byJob.put(job, known);
    }
    return known;
  }

  private Change changeOf(Account account) {
    return changes.getOrDefault(account, NO_CHANGE);
  }
}
