package dev.allot.sim;

import dev.allot.api.format.Durations;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.EventLine;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.explain.Explanation;
import dev.allot.core.figures.Figures;
import dev.allot.core.job.Admission;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.view.NodeView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario on the real scheduler with a virtual clock. The same scenario always gives the
 * same events.
 */
public final class Simulation {
  /** Without an {@code until}, a scenario is over when nothing is due for this long. */
  private static final long QUIET_FOR = Millis.DAY;

  /** Watches a simulation as it runs. */
  public interface Observer {
    Observer NONE = new Observer() {};

    default void event(Supplier<EventLine> line) {}

    /** Each of the scheduler's own events. */
    default void decided(Event event) {}

    default void rejected(JobSpec job) {}

    /** Called when an instant is over, and the state will stand until the next. */
    default void settled(Simulation simulation) {}

    /** Tells this observer, and then the other. */
    default Observer and(Observer other) {
      Observer first = this;
      return new Observer() {
        @Override
        public void event(Supplier<EventLine> line) {
          first.event(line);
          other.event(line);
        }

        @Override
        public void decided(Event event) {
          first.decided(event);
          other.decided(event);
        }

        @Override
        public void rejected(JobSpec job) {
          first.rejected(job);
          other.rejected(job);
        }

        @Override
        public void settled(Simulation simulation) {
          first.settled(simulation);
          other.settled(simulation);
        }
      };
    }
  }

  private final Scenario scenario;
  private final Observer observer;
  private final Scheduler scheduler = new Scheduler();
  private final VirtualTasks tasks = new VirtualTasks(scheduler);
  private final VirtualLending lending;
  private final History history = new History();
  private final boolean keepsFinishedJobs;
  private final Iterator<Scenario.Submission> submissions;
  private final Deque<Scenario.Change> changes;
  private final Map<String, Long> jobIds = new LinkedHashMap<>();
  private final Map<Long, JobState> ends = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<Expectation.Failure> failures = new ArrayList<>();
  private Scenario.@Nullable Submission nextSubmission;
  private int checks;
  private long now;

  private Simulation(Scenario scenario, Observer observer, boolean keepsFinishedJobs) {
    this.keepsFinishedJobs = keepsFinishedJobs;
    this.scenario = scenario;
    this.observer = observer;
    this.lending = new VirtualLending(scenario, scheduler, tasks);
    this.submissions = scenario.submissions().iterator();
    this.nextSubmission = submissions.hasNext() ? submissions.next() : null;
    this.changes = new ArrayDeque<>(scenario.changes());
  }

  /**
   * Throws an {@link InputException} for a queue tree that the scheduler refuses, or a job with no
   * leaf to go in.
   */
  public static Simulation run(Scenario scenario, Observer observer) {
    return new Simulation(scenario, observer, /* keepsFinishedJobs= */ true).run();
  }

  /** As {@link #run}, for a long history: it forgets each job that has finished. */
  public static Simulation replay(Scenario scenario, Observer observer) {
    return new Simulation(scenario, observer, /* keepsFinishedJobs= */ false).run();
  }

  public Scenario scenario() {
    return scenario;
  }

  public long now() {
    return now;
  }

  /** When the present state may next change, or {@link Millis#NEVER}. */
  public long standsUntil() {
    return nextInstant(scenario.until());
  }

  public List<NodeView> nodes() {
    return scheduler.nodes();
  }

  public History history() {
    return history;
  }

  public Figures figures() {
    return scheduler.figures(now);
  }

  /** Why each job that still has a waiting task waits, by name. */
  public Map<String, Explanation> waiting(int most) {
    Map<String, Explanation> waiting = new LinkedHashMap<>();
    scheduler.jobs().stream()
        .filter(job -> job.tasks().pending() > 0)
        .limit(most)
        .forEach(
            job -> waiting.put(job.spec().name(), scheduler.explain(now, job.id()).orElseThrow()));
    return waiting;
  }

  public List<String> warnings() {
    return Collections.unmodifiableList(warnings);
  }

  /** How many checks were made. */
  public int checks() {
    return checks;
  }

  public List<Expectation.Failure> failures() {
    return Collections.unmodifiableList(failures);
  }

  private Simulation run() {
    scenario.nodes().forEach(node -> scheduler.joinNode(0, node));
    configure(scenario.queues(), scenario.file());
    settle(0);
    for (Expectation expectation : scenario.expectations()) {
      if (expectation.at() > scenario.until() && expectation.at() != Millis.NEVER) {
        warn(
            "the expectation at "
                + Durations.exact(expectation.at())
                + " comes after 'until', and is not checked");
      } else {
        runTo(Math.min(expectation.at(), scenario.until()));
        checks += expectation.checks().size();
        failures.addAll(expectation.failures(this));
      }
    }
    runTo(scenario.until());
    return this;
  }

  private void runTo(long end) {
    for (long next = nextInstant(end); next < end; next = nextInstant(end)) {
      settle(next);
    }
    if (end != Millis.NEVER && end > now) {
      settle(end);
    }
  }

  private long nextInstant(long end) {
    long wake = scheduler.nextWake();
    long input =
        Math.min(
            nextSubmission == null ? Millis.NEVER : nextSubmission.at(),
            changes.isEmpty() ? Millis.NEVER : changes.element().at());
    long work = Math.min(input, tasks.nextExit());
    return end == Millis.NEVER && work == Millis.NEVER && wake - now > QUIET_FOR
        ? Millis.NEVER
        : Math.min(work, wake);
  }

  /**
   * Everything due is taken in before the scheduler runs, and it runs until nothing more is due.
   */
  private void settle(long instant) {
    now = instant;
    do {
      tasks.report(now);
      publish();
      while (!changes.isEmpty() && changes.element().at() <= now) {
        apply(changes.remove());
        publish();
      }
      while (nextSubmission != null && nextSubmission.at() <= now) {
        submit(nextSubmission);
        nextSubmission = submissions.hasNext() ? submissions.next() : null;
        publish();
      }
      lending.correct(now);
      publish();
      if (tasks.nextExit() > now) {
        scheduler.schedule(now);
        publish();
      }
    } while (tasks.isDue(now) || lending.isDue() || scheduler.nextWake() <= now);
    observer.settled(this);
  }

  private void apply(Scenario.Change change) {
    switch (change) {
      case Scenario.Change.Cancel cancel -> {
        Long id = jobIds.get(cancel.job());
        if (id == null || !scheduler.cancel(now, id)) {
          warn("there is no unfinished job " + Texts.quote(cancel.job()) + " to cancel");
        }
      }
      case Scenario.Change.NodeDown down -> scheduler.removeNode(now, down.node());
      case Scenario.Change.Drain drain ->
          scheduler.drain(
              now, drain.node(), "the scenario drains it", Millis.after(now, drain.deadline()));
      case Scenario.Change.Uses uses -> lending.setUses(uses.byJob());
      case Scenario.Change.Queues queues -> {
        Map<String, QueueSpec> entries = new HashMap<>(scheduler.queueConfig().queues());
        entries.putAll(queues.entries());
        configure(new QueueConfig(scheduler.queueConfig().root(), entries), queues.source());
      }
    }
  }

  private void configure(QueueConfig config, Mapping source) {
    try {
      scheduler.configure(now, config, /* force= */ true).forEach(this::warn);
    } catch (Refusal refusal) {
      throw source.locate(refusal);
    }
  }

  private void submit(Scenario.Submission submission) {
    JobSpec spec = submission.spec();
    try {
      Admission admission = scheduler.submit(now, withIdsOfEarlierJobs(spec), ends::get);
      jobIds.put(spec.name(), admission.job());
      tasks.admit(admission.job(), submission);
      admission.warnings().forEach(warning -> warn(spec.name() + ": " + warning));
    } catch (Refusal refusal) {
      if (refusal.kind() == Refusal.Kind.INVALID) {
        throw submission.source().locate(refusal);
      }
      history.reject(spec.name(), refusal.getMessage());
      observer.rejected(spec);
      observer.event(() -> EventLine.rejected(now, spec.name(), spec, refusal.getMessage()));
    }
  }

  private JobSpec withIdsOfEarlierJobs(JobSpec spec) {
    List<Dependency> after = new ArrayList<>();
    for (Dependency dependency : spec.after()) {
      String name = scenario.submissions().get((int) dependency.job()).spec().name();
      Long id = jobIds.get(name);
      if (id == null) {
        throw new Refusal(
            Refusal.Kind.CONFLICT, List.of("after"), "it follows " + name + ", which was rejected");
      }
      after.add(new Dependency(id, dependency.on()));
    }
    return after.isEmpty() ? spec : spec.toBuilder().after(after).build();
  }

  private void warn(String warning) {
    warnings.add("at " + Durations.exact(now) + ", " + warning);
  }

  private void publish() {
    for (Event event : scheduler.drainEvents()) {
      history.add(event);
      tasks.obey(event);
      lending.note(event);
      observer.decided(event);
      observer.event(() -> EventLine.of(event, history::nameOf));
      if (event instanceof Event.JobEnded ended) {
        finish(ended);
      }
    }
  }

  private void finish(Event.JobEnded ended) {
    if (keepsFinishedJobs) {
      ends.put(ended.job(), ended.state());
    } else {
      jobIds.remove(history.nameOf(ended.job()));
      history.forget(ended.job());
    }
  }
}
