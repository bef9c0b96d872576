package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.api.service.HealthCheck;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks one task again and again, and stops it when it has failed too often in a row. */
final class Checkup {
  /** The longest pause during start-up, so that a new task is soon in use. */
  private static final long STARTUP_PACE_MILLIS = 500;

  private final Task task;
  private final HealthCheck check;
  private final long graceMillis;
  private final Probe probe;
  private final EventLoop loop;
  private final Consumer<Report> reports;

  /** The next check, or the end of the time for the present one. */
  private EventLoop.Timer timer;

  private @Nullable Runnable giveUp;

  /** Tells the present check's verdict from those that come too late. */
  private long round;

  private long allowanceEnd;
  private boolean healthy;
  private int failures;

  Checkup(
      Task task,
      HealthCheck check,
      long graceMillis,
      Probe probe,
      EventLoop loop,
      Consumer<Report> reports) {
    this.task = task;
    this.check = check;
    this.graceMillis = graceMillis;
    this.probe = probe;
    this.loop = loop;
    this.reports = reports;
    allowanceEnd = loop.now() + check.startupMillis();
    timer = loop.after(Math.min(check.intervalMillis(), STARTUP_PACE_MILLIS), this::ask);
  }

  boolean isHealthy() {
    return healthy;
  }

  /** Drops whatever is under way or due. */
  void cancel() {
    round++;
    timer.cancel();
    if (giveUp != null) {
      giveUp.run();
      giveUp = null;
    }
  }

  private void ask() {
    if (!task.isAwake()) {
      // The time to pull an image, or spent frozen, is not the task's own.
      allowanceEnd += pause();
      timer = loop.after(pause(), this::ask);
      return;
    }
    long asked = round;
    timer = loop.after(check.timeoutMillis(), () -> conclude(Optional.of("it ran out of time")));
    giveUp =
        probe.start(
            fault -> {
              if (round == asked) {
                giveUp = null;
                conclude(fault);
              }
            });
  }

  private void conclude(Optional<String> fault) {
    cancel();
    if (fault.isEmpty()) {
      failures = 0;
      setHealthy(true);
    } else if (!isStarting() && task.isAwake() && ++failures >= check.failures()) {
      setHealthy(false);
      task.condemn(sentence(fault.get()), graceMillis);
      return;
    }
    timer = loop.after(pause(), this::ask);
  }

  private boolean isStarting() {
    return !healthy && loop.now() < allowanceEnd;
  }

  private long pause() {
    return isStarting()
        ? Math.min(check.intervalMillis(), STARTUP_PACE_MILLIS)
        : check.intervalMillis();
  }

  private void setHealthy(boolean now) {
    if (healthy != now) {
      healthy = now;
      reports.accept(new Report.Health(task.attempt(), now));
    }
  }

  private String sentence(String fault) {
    return "its %s health check failed%s: %s"
        .formatted(
            check.kind() == HealthCheck.Kind.COMMAND ? "command" : check.kind().name(),
            failures == 1 ? "" : " " + failures + " times in a row",
            fault);
  }
}
