package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Rank;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** A queue's unfinished jobs of one kind: those that count against quota, or the revocable ones. */
public final class Holdings {
  private final Account account = new Account();

  private final NavigableMap<Rank, Cohort> ranks = new TreeMap<>();
  private final Map<String, Cohort> users = new HashMap<>();
  final Set<Job> runningJobs = new LinkedHashSet<>();

  /** Includes the queues below. */
  public Account account() {
    return account;
  }

  /** A leaf's jobs by rank, lowest first. */
  public NavigableMap<Rank, Cohort> ranks() {
    return Collections.unmodifiableNavigableMap(ranks);
  }

  public Map<String, Cohort> users() {
    return Collections.unmodifiableMap(users);
  }

  /** A leaf's jobs that have an attempt. */
  public Collection<Job> runningJobs() {
    return Collections.unmodifiableSet(runningJobs);
  }

  public int jobCount() {
    return ranks.values().stream().mapToInt(rank -> rank.jobs.size()).sum();
  }

  /** The tasks that the job has already are charged at once, which makes restoring quick. */
  void add(Job job) {
    join(job);
    job.accounts.forEach(each -> charge(each, job, 1));
  }

  /** For a job that has no task left. */
  void remove(Job job) {
    leave(ranks, job.rank(), job);
    leave(users, job.spec().user(), job);
  }

  void rerank(Job job, JobSpec amended) {
    charge(rankOf(job), job, -1);
    leave(ranks, job.rank(), job);
    job.amend(amended);
    join(job);
    charge(rankOf(job), job, 1);
  }

  private void join(Job job) {
    Cohort rank = ranks.computeIfAbsent(job.rank(), _ -> new Cohort());
    Cohort user = users.computeIfAbsent(job.spec().user(), _ -> new Cohort());
    rank.jobs.add(job);
    user.jobs.add(job);
    List<Account> accounts = new ArrayList<>(List.of(rank.account(), user.account()));
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      accounts.add(level.holdings(job.pool()).account());
    }
    job.accounts = List.copyOf(accounts);
  }

  private Account rankOf(Job job) {
    return requireNonNull(ranks.get(job.rank())).account();
  }

  private static void charge(Account account, Job job, int sign) {
    for (Stage stage : Stage.values()) {
      if (job.members(stage) > 0) {
        account.move(job.request(), sign * job.members(stage), null, stage);
      }
    }
  }

  private static <K> void leave(Map<K, Cohort> cohorts, K key, Job job) {
    cohorts.computeIfPresent(
        key, (_, cohort) -> cohort.jobs.remove(job) && cohort.jobs.isEmpty() ? null : cohort);
  }
}
