package dev.allot.cli.faults;

import dev.allot.core.Scheduler;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Sees what the store commits and what the machines really run, and fails on any broken promise.
 */
final class Referee {
  /** How often each kind of event was committed, which shows what a trial reached. */
  final Map<String, Integer> seen = new TreeMap<>();

  private final Map<Long, JobSpec> jobs = new HashMap<>();
  private final Set<Long> unfinished = new HashSet<>();
  private final Map<AttemptId, String> placed = new HashMap<>();
  private final Set<AttemptId> counted = new HashSet<>();
  private final Set<AttemptId> launched = new HashSet<>();
  private final Map<AttemptId, VirtualMachine> running = new HashMap<>();

  /** Attempts that an operator has wrongly called dead, and that may therefore run twice. */
  private final Set<AttemptId> disowned = new HashSet<>();

  private Snapshot.State lastCommitted;

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  static void check(boolean holds, String complaint, Object... details) {
    if (!holds) {
      throw new AssertionError(complaint.formatted(details));
    }
  }

  boolean allFinished() {
    return unfinished.isEmpty() && running.isEmpty();
  }

  @Override
  public String toString() {
    return "jobs %s, with attempts %s, of which %s run"
        .formatted(unfinished, counted, running.keySet());
  }

  void acknowledged(long id, JobSpec spec) {
    check(
        jobs.containsKey(id) && jobs.get(id).name().equals(spec.name()),
        "acknowledged job %d is not in the store",
        id);
  }

  void disown(AttemptId attempt) {
    disowned.add(attempt);
  }

  void committed(List<Event> events, Snapshot.State state) {
    lastCommitted = state;
    for (Event event : events) {
      String kind =
          event instanceof Event.Taken taken
              ? taken.reason().name()
              : event.getClass().getSimpleName();
      seen.merge(kind, 1, Integer::sum);
      switch (event) {
        case Event.Submitted job -> {
          check(jobs.put(job.job(), job.spec()) == null, "job id %d was given twice", job.job());
          unfinished.add(job.job());
        }
        case Event.JobEnded ended -> checkEnd(ended);
        case Event.Started started -> place(started);
        case Event.Ended ended -> check(counted.remove(ended.attempt()), "%s ended twice", ended);
        default -> {}
      }
    }
  }

  /** Jobs, holds, usage history and counters must all be as the last committer had them. */
  void recovered(Scheduler scheduler) {
    if (lastCommitted != null) {
      var total = scheduler.figures(lastCommitted.at()).root().total();
      Snapshot.State state = scheduler.snapshot().state();
      check(state.equals(lastCommitted), "recovered state differs:%n%s%n%s", state, lastCommitted);
      check(
          total.jobsSubmitted() == jobs.size() && total.attemptsStarted() == placed.size(),
          "the counters are wrong: %s",
          total);
    }
  }

  void launched(VirtualMachine machine, AttemptId attempt) {
    String node = machine.spec.name();
    check(
        node.equals(placed.get(attempt)),
        "%s runs on %s, which was never committed",
        attempt,
        node);
    check(launched.add(attempt), "%s was started twice", attempt);
    JobSpec job = jobs.get(attempt.job());
    if (job.kind() == JobKind.BATCH && job.onLostNode() != OnLostNode.REPLACE) {
      for (AttemptId other : running.keySet()) {
        boolean sameTask = other.job() == attempt.job() && other.task() == attempt.task();
        check(
            !sameTask || disowned.contains(other) || disowned.contains(attempt),
            "a batch task runs twice at once: %s and %s",
            other,
            attempt);
      }
    }
    running.put(attempt, machine);
    long used = cpuOf(running.keySet().stream(), it -> running.get(it).equals(machine));
    check(used <= machine.spec.resources().get(Resources.CPU), "%s is overcommitted", node);
  }

  void gone(AttemptId attempt) {
    running.remove(attempt);
  }

  private void place(Event.Started started) {
    check(placed.put(started.attempt(), started.node()) == null, "%s was placed twice", started);
    counted.add(started.attempt());
    long used = cpuOf(counted.stream(), it -> jobs.get(it.job()).queue().equals(Workload.LIMITED));
    check(used <= Workload.LIMIT, "the limit of %s is overcommitted", Workload.LIMITED);
  }

  /** No job has a retry to spare, so one that a fault had cost would fail it. */
  private void checkEnd(Event.JobEnded ended) {
    unfinished.remove(ended.job());
    boolean fails = jobs.get(ended.job()).name().contains(Workload.FAILS);
    check(
        ended.state() == JobState.CANCELLED || (ended.state() == JobState.FAILED) == fails,
        "%s has the wrong end",
        ended);
  }

  private long cpuOf(Stream<AttemptId> attempts, Predicate<AttemptId> which) {
    return attempts
        .filter(which)
        .mapToLong(it -> jobs.get(it.job()).resources().get(Resources.CPU))
        .sum();
  }
}
