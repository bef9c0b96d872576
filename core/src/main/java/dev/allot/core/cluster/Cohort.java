package dev.allot.core.cluster;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** The unfinished jobs that share one rank, or one user, in a leaf queue. */
public final class Cohort {
  private final Account account = new Account();
  final Set<Job> jobs = new LinkedHashSet<>();

  public Account account() {
    return account;
  }

  /** In order of submission. */
  public Collection<Job> jobs() {
    return Collections.unmodifiableSet(jobs);
  }
}
