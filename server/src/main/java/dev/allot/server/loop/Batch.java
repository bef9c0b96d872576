package dev.allot.server.loop;

import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.server.store.Journal;
import dev.allot.server.store.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One turn of the loop, whose changes are committed together or not at all. */
public final class Batch {
  private final Scheduler scheduler;
  private final Journal journal;
  private final Writer writer;
  private final long now;
  private final List<Event> events = new ArrayList<>();

  Batch(Scheduler scheduler, Journal journal, Writer writer, long now) {
    this.scheduler = scheduler;
    this.journal = journal;
    this.writer = writer;
    this.now = now;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Journal journal() {
    return journal;
  }

  public Writer writer() {
    return writer;
  }

  public long now() {
    return now;
  }

  /** What has been decided in this turn, in order. */
  public List<Event> events() {
    return Collections.unmodifiableList(events);
  }

  void recordEvents(List<Participant> participants) {
    for (Event event : scheduler.drainEvents()) {
      long seq = journal.append(event);
      events.add(event);
      for (Participant participant : participants) {
        participant.record(this, seq, event);
      }
    }
  }
}
