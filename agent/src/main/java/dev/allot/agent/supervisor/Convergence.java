package dev.allot.agent.supervisor;

import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a node does about orders that may be lost, late or repeated. An attempt is on record
 * before it is launched, is launched at most once, and is reported until its exit is acknowledged.
 * This class touches no file, process or clock.
 */
public final class Convergence {
  /** What a node remembers. Changes show at once. */
  public interface Memory {
    void join(String cluster, long epoch);

    Membership membership();

    Collection<Entry> entries();

    @Nullable Entry get(AttemptId attempt);

    void put(Entry entry);

    void forget(AttemptId attempt);

    /** Makes all changes survive this process. */
    void flush() throws IOException;

    /** Makes all changes survive a power cut. */
    void sync() throws IOException;
  }

  /** What runs attempts. Each that it is given comes back, once, to {@link #ended}. */
  public interface Runner {
    /** Leaves a trace that outlasts the attempt's entry. */
    void markAsRun(AttemptId attempt) throws IOException;

    boolean hasRun(AttemptId attempt);

    /** So many free ports, or fewer if there are no more. */
    List<Integer> choosePorts(int count);

    void launch(Request.Start start);

    void stop(AttemptId attempt, long graceMillis);

    /** Ends an attempt that has no process, with no exit code. */
    void endVanished(AttemptId attempt, boolean afterSignal, String why);

    /** Of a running attempt, or 0. */
    long lastCheckpoint(AttemptId attempt);

    /** Whether a running attempt passes its health check, or has none. */
    boolean isHealthy(AttemptId attempt);
  }

  private final Memory memory;
  private final Runner runner;
  private final Consumer<Report> reports;

  /** Those that wait for their entries to reach the disk. */
  private final Map<AttemptId, Request.Start> unlaunched = new LinkedHashMap<>();

  private boolean hasNewEpoch;

  public Convergence(Memory memory, Runner runner, Consumer<Report> reports) {
    this.memory = memory;
    this.runner = runner;
    this.reports = reports;
  }

  /** Those that are running, or whose exit is not yet acknowledged. */
  public List<AttemptId> attempts() {
    return memory.entries().stream().map(Entry::attempt).toList();
  }

  /** A server has welcomed the node, and is told everything again. */
  public void join(Request.Joined joined) {
    hasNewEpoch |= joined.epoch() != memory.membership().epoch();
    memory.join(joined.cluster(), joined.epoch());
    memory.entries().forEach(this::report);
  }

  public void start(Request.Start start) {
    AttemptId attempt = start.attempt();
    Entry known = memory.get(attempt);
    if (known != null) {
      report(known);
    } else if (runner.hasRun(attempt)) {
      runner.endVanished(attempt, false, "it was run here before, and is not run again");
    } else {
      int wanted = Ports.wantedBy(start);
      Ports ports = wanted == 0 ? Ports.NONE : Ports.assign(start, runner.choosePorts(wanted));
      memory.put(Entry.of(attempt, start.resources(), start.terms().revocable(), ports));
      unlaunched.put(attempt, start);
    }
  }

  public void stop(Request.Stop stop) {
    AttemptId attempt = stop.attempt();
    Entry known = memory.get(attempt);
    if (unlaunched.remove(attempt) != null || known == null) {
      runner.endVanished(attempt, true, "stopped before it was launched");
    } else if (known.exit() != null) {
      report(known);
    } else {
      runner.stop(attempt, stop.graceMillis());
    }
  }

  /** An attempt's last process is gone. {@code savedAt} is its last checkpoint, or 0. */
  public void ended(AttemptId attempt, long savedAt, Exit exit, @Nullable Usage usage) {
    Entry entry = entry(attempt).ended(savedAt, exit, usage);
    memory.put(entry);
    report(entry);
  }

  /** Takes an acknowledgement, and returns the entry if that was the end of it. */
  public @Nullable Entry forget(AttemptId attempt) {
    Entry entry = memory.get(attempt);
    if (entry == null || entry.exit() == null) {
      return null;
    }
    memory.forget(attempt);
    return entry;
  }

  /**
   * Writes what has changed and launches what waited for that, with one sync for all of them. No
   * report may leave the node before this.
   */
  public void commit() throws IOException {
    if (hasNewEpoch || hasUnlaunched()) {
      memory.sync();
      hasNewEpoch = false;
    }
    for (Request.Start start : List.copyOf(unlaunched.values())) {
      runner.markAsRun(start.attempt());
      unlaunched.remove(start.attempt());
      runner.launch(start);
      Entry entry = entry(start.attempt());
      if (entry.exit() == null) {
        reportPorts(entry);
        reports.accept(health(entry));
      }
    }
    memory.flush();
  }

  boolean hasUnlaunched() {
    return !unlaunched.isEmpty();
  }

  Entry entry(AttemptId attempt) {
    Entry known = memory.get(attempt);
    return known != null ? known : Entry.of(attempt, Map.of(), false, Ports.NONE);
  }

  private void report(Entry entry) {
    if (unlaunched.containsKey(entry.attempt())) {
      return;
    }
    reportPorts(entry);
    Exit exit = entry.exit();
    long savedAt = exit == null ? runner.lastCheckpoint(entry.attempt()) : entry.savedAt();
    if (savedAt > 0) {
      reports.accept(new Report.Checkpointed(entry.attempt(), savedAt));
    }
    reports.accept(
        exit == null ? health(entry) : new Report.Ended(entry.attempt(), exit, entry.usage()));
  }

  private Report health(Entry entry) {
    return new Report.Health(entry.attempt(), runner.isHealthy(entry.attempt()));
  }

  private void reportPorts(Entry entry) {
    Ports ports = entry.ports();
    if (ports.master() != 0) {
      reports.accept(new Report.PortChosen(entry.attempt(), ports.master()));
    }
    if (entry.exit() == null && !ports.named().isEmpty()) {
      reports.accept(new Report.PortsAssigned(entry.attempt(), ports.named()));
    }
  }
}
