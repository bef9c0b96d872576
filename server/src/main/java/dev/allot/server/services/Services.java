package dev.allot.server.services;

import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobKind;
import dev.allot.core.view.JobView;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Knows which unfinished jobs are services, so that a look-up does not go through the backlog. */
public final class Services implements Participant {
  private final Set<Long> ids = new TreeSet<>();

  /** Whether the jobs from before this term, or before a turn was undone, are among them. */
  private boolean complete;

  /** Oldest first. It is for the loop's thread. */
  List<JobView> all(Scheduler scheduler) {
    if (!complete) {
      scheduler.jobs().stream()
          .filter(job -> job.spec().kind() == JobKind.SERVICE)
          .forEach(job -> ids.add(job.id()));
      complete = true;
    }
    return ids.stream().flatMap(id -> scheduler.job(id).stream()).toList();
  }

  @Override
  public void record(Batch batch, long seq, Event event) {
    if (event instanceof Event.Submitted submitted && submitted.spec().kind() == JobKind.SERVICE) {
      ids.add(submitted.job());
    } else if (event instanceof Event.JobEnded ended) {
      ids.remove(ended.job());
    }
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    ids.clear();
    complete = false;
  }
}
