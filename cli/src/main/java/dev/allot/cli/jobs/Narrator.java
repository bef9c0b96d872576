package dev.allot.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Why;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.job.JobState;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Tells the user of {@code run}, on standard error, why a job waits and what befalls it. */
final class Narrator {
  /** A job that starts within this time has not waited long enough to be worth a word. */
  private static final Duration QUIET = Duration.ofSeconds(1);

  private final Client client;
  private final String id;
  private final Query ofJob;
  private long told;
  private boolean waiting;
  private boolean finished;

  private Narrator(Client client, String id) {
    this.client = client;
    this.id = id;
    this.ofJob = Query.NONE.with("job", id);
  }

  static Narrator start(Client client, String id) {
    Narrator narrator = new Narrator(client, id);
    Thread.ofPlatform().daemon().start(narrator::follow);
    return narrator;
  }

  /** Tells what is still untold, and how the job ended unless its exit code says it all. */
  synchronized void finish(JobStatus job) {
    finished = true;
    waiting = false;
    client.patiently(() -> client.events(ofJob)).events().forEach(this::tell);
    if (job.state() != JobState.SUCCEEDED
        && (job.count() > 1
            || job.exitCode() == null
            || job.detail() != null
            || job.state() != JobState.FAILED)) {
      Terminal.note(JobWords.ending(job));
    }
  }

  private void follow() {
    try {
      LockSupport.parkNanos(QUIET.toNanos());
      explainWait();
      client.followEvents(
          ofJob,
          0,
          event -> {
            tell(event);
            if (event.type().equals("preempted")) {
              explainWait();
            }
            return !event.type().equals("job_ended");
          });
    } catch (ApiException | UnreachableException | Failure e) {
      // The main thread meets the same trouble, and reports it.
    }
  }

  private void explainWait() {
    Why why = client.patiently(() -> client.why(id));
    synchronized (this) {
      if (!finished && !waiting && why.waiting() != null && why.job().tasks().running() == 0) {
        waiting = true;
        Terminal.note("job " + id + " is waiting:");
        why.waiting().blockers().forEach(fact -> Terminal.note("  " + fact.message()));
        why.waiting().preemption().forEach(fact -> Terminal.note("  " + fact.message()));
      }
    }
  }

  private synchronized void tell(EventLine event) {
    long seq = requireNonNull(event.seq());
    if (seq <= told) {
      return;
    }
    told = seq;
    String task = "task " + event.task() + " of job " + id;
    switch (event.type()) {
      case "preempting" ->
          Terminal.note(
              task + " is being preempted for job " + event.forJob() + " (" + event.reason() + ")");
      case "lost" -> Terminal.note(task + " was lost on " + event.node());
      case "started" -> {
        int attempt = requireNonNull(event.attempt());
        if (waiting || attempt > 1) {
          Terminal.note(
              task + " started on " + event.node() + (attempt > 1 ? ", attempt " + attempt : ""));
        }
        waiting = false;
      }
      default -> {}
    }
  }
}
