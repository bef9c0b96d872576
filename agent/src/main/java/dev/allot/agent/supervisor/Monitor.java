package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.api.isolation.Usage;
import dev.allot.core.lending.Estimator;
import dev.allot.core.resource.Resources;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures the tasks again and again, has them corrected, and says what the node can lend. */
final class Monitor {
  private static final long CALM_PACE_MILLIS = 1000;

  /** For when memory can run out with no kernel limit to stop it. */
  private static final long WARY_PACE_MILLIS = 200;

  /** With many tasks the pace slows, so that measuring takes at most one part in so many. */
  private static final long REST_PER_WORK = 30;

  /** Nothing is lent for so long after an eviction, which also spaces out repeated ones. */
  private static final long PAUSE_MILLIS = 2000;

  /** A change of less than one part in so many of the node is not worth a message. */
  private static final long STEPS = 100;

  private final EventLoop loop;
  private final Tasks tasks;
  private final Corrections corrections;
  private final Consumer<Report> reports;
  private Request.@Nullable Configure node;
  private Estimator estimator = new Estimator(Resources.NONE);
  private @Nullable Resources reported;
  private long pausedUntil;
  private EventLoop.@Nullable Timer next;

  Monitor(EventLoop loop, Tasks tasks, Corrections corrections, Consumer<Report> reports) {
    this.loop = loop;
    this.tasks = tasks;
    this.corrections = corrections;
    this.reports = reports;
  }

  void configure(Request.Configure settings) {
    node = settings;
    estimator = new Estimator(settings.size());
    lookWithin(0);
  }

  /** A new server knows nothing yet. */
  void reportAgain() {
    reported = null;
    tasks.all().forEach(task -> task.meter().reportSoon());
    lookWithin(0);
  }

  void launched(Task task) {
    if (task.needsCloseWatch()) {
      lookWithin(WARY_PACE_MILLIS);
    }
  }

  /** To be called before the exit is reported, or the task could be sent straight back. */
  void evicted() {
    pausedUntil = loop.now() + PAUSE_MILLIS;
    reported = Resources.NONE;
    reports.accept(new Report.Lendable(Resources.NONE));
  }

  private void lookWithin(long millis) {
    if (next == null || next.left() > millis) {
      if (next != null) {
        next.cancel();
      }
      next = loop.after(millis, this::look);
    }
  }

  private void look() {
    next = null;
    Request.Configure settings = node;
    if (settings == null) {
      return;
    }
    tasks.reap();
    long now = loop.now();
    Collection<Task> all = tasks.all();
    boolean lends = all.stream().anyMatch(Task::isRevocable);
    for (Task task : all) {
      task.inspect(now, lends && !task.isRevocable());
      Usage usage = task.meter().report(now);
      if (usage != null) {
        reports.accept(new Report.Measured(task.attempt(), usage));
      }
    }
    Host host = Host.measure(settings.thresholds());
    corrections.apply(all, settings, host, now);
    Resources lendable = lendable(all, settings.size(), host, now);
    if (reported == null || differ(reported, lendable, settings.size())) {
      reported = lendable;
      reports.accept(new Report.Lendable(lendable));
    }
    long pace = all.stream().anyMatch(Task::needsCloseWatch) ? WARY_PACE_MILLIS : CALM_PACE_MILLIS;
    lookWithin(Math.clamp(REST_PER_WORK * (loop.now() - now), pace, 2 * CALM_PACE_MILLIS));
  }

  private Resources lendable(Collection<Task> all, Resources size, Host host, long now) {
    long cpu = 0;
    long memory = 0;
    long lentMemory = 0;
    for (Task task : all) {
      if (task.isRevocable()) {
        lentMemory += task.meter().memory();
      } else {
        cpu += task.meter().cpu();
        memory += task.meter().memory();
      }
    }
    Resources estimate = estimator.update(now, amounts(cpu, memory));
    // The machine may have less to spare than the node's size says.
    long spare = Math.max(0, lentMemory + host.available() - 2 * host.reserve());
    long lendableMemory = Math.min(estimate.get(Resources.MEMORY), spare);
    boolean memoryIsShort = lendableMemory == 0 && size.get(Resources.MEMORY) > 0;
    boolean strained = host.overload() != null || corrections.isFreezing(now) || now < pausedUntil;
    return strained || memoryIsShort || spare == 0
        ? Resources.NONE
        : amounts(estimate.get(Resources.CPU), lendableMemory);
  }

  private static boolean differ(Resources before, Resources after, Resources size) {
    return !before.names().equals(after.names())
        || before.names().stream()
            .anyMatch(
                name -> Math.abs(before.get(name) - after.get(name)) > size.get(name) / STEPS);
  }

  private static Resources amounts(long cpu, long memory) {
    return new Resources(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory));
  }
}
