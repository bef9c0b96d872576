package dev.allot.sim.score;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.sim.Simulation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Watches a simulation for its {@link Scorecard}. It remembers only unfinished jobs. */
public final class Scorekeeper implements Simulation.Observer {
  private final Map<Long, Account> unfinished = new HashMap<>();
  private final SortedMap<String, Tally> queues = new TreeMap<>();

  @Override
  public void rejected(JobSpec job) {
    tallyOf(job).rejected++;
  }

  @Override
  public void decided(Event event) {
    switch (event) {
      case Event.Submitted job ->
          unfinished.put(job.job(), new Account(job.spec(), job.at(), tallyOf(job.spec())));
      case Event.Started start -> requireNonNull(unfinished.get(start.attempt().job())).add(start);
      case Event.Ended end -> requireNonNull(unfinished.get(end.attempt().job())).add(end);
      case Event.JobEnded end -> requireNonNull(unfinished.remove(end.job())).close(end.at());
      default -> {}
    }
  }

  /** The result of a simulation that this has watched to its end. */
  public Scorecard scorecard(Simulation simulation) {
    long now = simulation.now();
    for (Account account : unfinished.values()) {
      account.tally.stillWaiting += account.waiting();
      account.close(now);
    }
    unfinished.clear();
    ResourceSeconds capacity =
        ResourceSeconds.of(
            simulation.scenario().nodes().stream()
                .map(NodeSpec::resources)
                .reduce(Resources.NONE, Resources::plus),
            now);
    Tally total = new Tally();
    SortedMap<String, Score> scores = new TreeMap<>();
    queues.forEach(
        (path, tally) -> {
          total.add(tally);
          scores.put(path, tally.score(capacity));
        });
    return new Scorecard(total.score(capacity), Duration.ofMillis(now), scores);
  }

  private Tally tallyOf(JobSpec job) {
    return queues.computeIfAbsent(job.queue(), _ -> new Tally());
  }

  /** A task, or a whole gang, that has started at least once and is not over. */
  private static final class Task {
    long waited;
    long lost;
    long inLineSince;

    long waitedBy(long now) {
      return waited + Math.max(0, now - inLineSince);
    }
  }

  /** One unfinished job. */
  private static final class Account {
    private final JobSpec spec;
    private final long submittedAt;
    private final Tally tally;
    private final Map<Integer, Task> begun = new HashMap<>();
    private long neverBegun;
    private long running;

    /** The ends of attempts less their starts. */
    private long heldMillis;

    private long lostMillis;

    Account(JobSpec spec, long submittedAt, Tally tally) {
      this.spec = spec;
      this.submittedAt = submittedAt;
      this.tally = tally;
      this.neverBegun = spec.gang() ? 1 : spec.size();
      tally.jobs++;
    }

    void add(Event.Started start) {
      running++;
      heldMillis -= start.at();
      int index = spec.gang() ? 0 : start.attempt().task();
      Task task = begun.get(index);
      if (task == null) {
        task = new Task();
        task.inLineSince = submittedAt;
        begun.put(index, task);
        neverBegun = Math.max(0, neverBegun - 1);
      }
      task.waited = task.waitedBy(start.at());
      task.inLineSince = Millis.NEVER;
    }

    void add(Event.Ended end) {
      running--;
      heldMillis += end.endedAt();
      lostMillis += end.lostMillis();
      tally.preemptions += end.outcome() == Outcome.PREEMPTED ? 1 : 0;
      int index = spec.gang() ? 0 : end.attempt().task();
      Task task = requireNonNull(begun.get(index));
      if (end.sequel() == Sequel.REQUEUE || end.sequel() == Sequel.RETRY) {
        task.lost += end.lostMillis();
        task.inLineSince = end.at();
      } else if (end.sequel() != Sequel.AWAIT_GANG) {
        begun.remove(index);
        tally.waited(task.waited, 1);
        if (end.sequel() == Sequel.SUCCEEDED) {
          long response = end.endedAt() - submittedAt;
          tally.finished(response, response - task.waited - task.lost);
        }
      }
    }

    long waiting() {
      return neverBegun
          + begun.values().stream().filter(task -> task.inLineSince != Millis.NEVER).count();
    }

    void close(long now) {
      tally.waited(now - submittedAt, neverBegun);
      begun.values().forEach(task -> tally.waited(task.waitedBy(now), 1));
      Resources each = requireNonNull(spec.resources());
      tally.used = tally.used.plus(ResourceSeconds.of(each, heldMillis + running * now));
      if (lostMillis > 0) {
        tally.lost = tally.lost.plus(ResourceSeconds.of(each, lostMillis));
      }
    }
  }
}
