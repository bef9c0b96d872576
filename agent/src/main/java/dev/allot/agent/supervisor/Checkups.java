package dev.allot.agent.supervisor;

import static java.util.Objects.requireNonNull;

import dev.allot.agent.linux.EventLoop;
import dev.allot.api.service.HealthCheck;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The health checks of the running tasks that have one. */
final class Checkups {
  private final EventLoop loop;
  private final Tasks tasks;
  private final Consumer<Report> reports;
  private final Mailbox mailbox;
  private final Map<AttemptId, Checkup> running = new HashMap<>();

  Checkups(EventLoop loop, Tasks tasks, Consumer<Report> reports) throws IOException {
    this.loop = loop;
    this.tasks = tasks;
    this.reports = reports;
    mailbox = new Mailbox(loop);
  }

  void begin(Task task, Request.Start start, Ports ports) {
    HealthCheck check = start.serving().health();
    if (check != null) {
      Probe probe =
          check.kind() == HealthCheck.Kind.COMMAND
              ? new CommandProbe(task, check.command(), tasks, loop)
              : new NetworkProbe(check, requireNonNull(ports.named().get(check.port())), mailbox);
      running.put(
          task.attempt(), new Checkup(task, check, start.graceMillis(), probe, loop, reports));
    }
  }

  /** An attempt with no check passes. */
  boolean passes(AttemptId attempt) {
    Checkup checkup = running.get(attempt);
    return checkup == null || checkup.isHealthy();
  }

  void end(AttemptId attempt) {
    Checkup checkup = running.remove(attempt);
    if (checkup != null) {
      checkup.cancel();
    }
  }
}
