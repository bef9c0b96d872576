package dev.allot.core.cluster;

import dev.allot.core.job.Rank;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** A queue's unfinished jobs of one kind: those that count against quota, or the revocable ones. */
public final class Holdings {
  private final Account account = new Account();

  final NavigableMap<Rank, Cohort> ranks = new TreeMap<>();
  final Map<String, Cohort> users = new HashMap<>();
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
}
