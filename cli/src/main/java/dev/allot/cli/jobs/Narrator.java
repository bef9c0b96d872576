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
import dev.allot.cli.terminal.Words;
import dev.allot.core.job.JobState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Tells the user of {@code run}, on standard error, why a job waits and what befalls it. */
final class Narrator {
  /** A job that starts within this time has not waited long enough to be worth a word. */
  private static final Duration QUIET = Duration.ofSeconds(1);

  private final Client client;
  private final String id;
  private final Query ofJob;
  private long told;
  private boolean interactive;
  private boolean waiting;
  private boolean finished;

  private Narrator(Client client, String id) {
    this.client = client;
    this.id = id;
    this.ofJob = Query.NONE.with("job", id);
  }

  static Narrator start(Client client, String id, boolean interactive) {
    Narrator narrator = new Narrator(client, id);
    narrator.interactive = interactive;
    inBackground(narrator::follow);
    return narrator;
  }

  /** Tells only of the notices that one task gets from now on. */
  static void watchTask(Client client, String id, int task) {
    Narrator narrator = new Narrator(client, id);
    List<EventLine> latest = client.events(narrator.ofJob.with("limit", 1)).events();
    long after = latest.isEmpty() ? 0 : requireNonNull(latest.getLast().seq());
    inBackground(
        () ->
            client.followEvents(
                narrator.ofJob,
                after,
                event -> {
                  if (Integer.valueOf(task).equals(event.task())) {
                    narrator.tellNotice(event);
                  }
                  return true;
                }));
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

  private static void inBackground(Runnable following) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                following.run();
              } catch (ApiException | UnreachableException | Failure e) {
                // The main thread meets the same trouble, and reports it.
              }
            });
  }

  private void follow() {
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

  private void tellNotice(EventLine event) {
    String left =
        event.grace() == null ? "" : "; it has " + Words.duration(event.grace()) + " left";
    if (event.type().equals("stopping")) {
      Terminal.note(taskOf(event) + " is being stopped (" + event.reason() + ")" + left);
    } else if (event.type().equals("preempting") && event.forJob() == null) {
      Terminal.note(taskOf(event) + " was evicted: " + event.detail());
    } else if (event.type().equals("preempting")) {
      Terminal.note(
          taskOf(event)
              + " is being preempted for job "
              + event.forJob()
              + " ("
              + event.reason()
              + ")"
              + claimant(requireNonNull(event.forJob()))
              + left);
    }
  }

  private String claimant(String job) {
    try {
      JobStatus status = client.job(job);
      return ", " + status.user() + "'s " + status.name() + " in " + status.queue();
    } catch (ApiException | UnreachableException e) {
      return "";
    }
  }

  private String taskOf(EventLine event) {
    return "task " + event.task() + " of job " + id;
  }

  private synchronized void tell(EventLine event) {
    long seq = requireNonNull(event.seq());
    if (seq <= told) {
      return;
    }
    told = seq;
    String task = taskOf(event);
    switch (event.type()) {
      case "preempting" -> tellNotice(event);
      case "stopping" -> {
        if (interactive) {
          tellNotice(event);
        }
      }
      case "held" -> Terminal.note("job " + id + " was put on hold by " + event.actor());
      case "released" -> Terminal.note("job " + id + " was released by " + event.actor());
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
