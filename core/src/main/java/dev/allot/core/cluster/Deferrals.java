package dev.allot.core.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.job.Dependency;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps tasks out of line while their job is on hold, waits for other jobs, or has its {@code
 * max_running}. Such tasks are no demand: they move no share and claim nothing.
 */
final class Deferrals {
  private final Jobs jobs;

  /** By the id of the job that they wait for, oldest first. */
  private final Map<Long, Set<Job>> dependants = new HashMap<>();

  Deferrals(Jobs jobs) {
    this.jobs = jobs;
  }

  List<Job> dependantsOf(Job job) {
    return List.copyOf(dependants.getOrDefault(job.id(), Set.of()));
  }

  /** A job that has ended already is nothing to wait for. */
  void added(Job job) {
    for (Dependency after : job.spec().after()) {
      if (jobs.find(after.job()) != null
          && dependants.computeIfAbsent(after.job(), _ -> new LinkedHashSet<>()).add(job)) {
        job.awaitedJobs++;
      }
    }
  }

  void ended(Job job, long now) {
    for (Dependency after : job.spec().after()) {
      dependants.computeIfPresent(
          after.job(), (_, waiting) -> waiting.remove(job) && waiting.isEmpty() ? null : waiting);
    }
    for (Job dependant : requireNonNullElse(dependants.remove(job.id()), Set.<Job>of())) {
      dependant.awaitedJobs--;
      reopen(dependant, now);
    }
  }

  /** If nothing else defers the job, its wait begins now. */
  void reopen(Job job, long now) {
    if (job.isOpen()) {
      job.openedAt = now;
    }
    adjust(job, now);
  }

  /** Must follow whatever changes how many of a job's tasks are in line, or may be. */
  void adjust(Job job, long now) {
    if (!job.isOpen()) {
      job.readyRanges().forEach(range -> job.deferred.set(range.from(), range.to()));
      jobs.move(job, job.readyCount() * job.width(), Stage.WAITING, Stage.DEFERRED);
      jobs.clearAllReady(job);
    } else if (!job.deferred.isEmpty()) {
      admit(job, now);
    }
  }

  private void admit(Job job, long now) {
    int inLine = job.unfinished() - job.members(Stage.DEFERRED);
    int room = job.spec().maxRunning() == 0 ? Integer.MAX_VALUE : job.spec().maxRunning() - inLine;
    for (int index = job.deferred.nextSetBit(0);
        index >= 0 && room > 0;
        index = job.deferred.nextSetBit(index + 1), room--) {
      job.deferred.clear(index);
      job.noteReady(index, now);
      jobs.move(job, job.width(), Stage.DEFERRED, null);
      jobs.addWaiting(job, index, index + 1);
    }
  }
}
