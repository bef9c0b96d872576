package dev.allot.core.cluster;

import dev.allot.core.event.Event;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Applies decisions as they are made, and keeps their events in that order for the driver to
 * commit.
 */
public final class Journal {
  private final Cluster cluster;
  private List<Event> events = new ArrayList<>();
  private final List<Attempt> pencilled = new ArrayList<>();
  private int firstPencilled;

  public Journal(Cluster cluster) {
    this.cluster = cluster;
  }

  public void record(Event event) {
    cluster.apply(event);
    events.add(event);
  }

  /** Starts a task, unless the present pass erases it again. */
  public void pencil(Job job, int index, List<Node> placement) {
    if (pencilled.isEmpty()) {
      firstPencilled = events.size();
    }
    for (Attempt attempt :
        cluster.attempts().pencil(job, index, placement, cluster.now()).attempts()) {
      pencilled.add(attempt);
      events.add(new Event.Started(cluster.now(), attempt.id(), attempt.node().name()));
    }
  }

  /** Ends a pass: applies the starts that still stand, and forgets those that were erased. */
  public void confirmPencilled() {
    if (pencilled.isEmpty()) {
      return;
    }
    List<Event> sinceFirst = events.subList(firstPencilled, events.size());
    List<Event> kept = new ArrayList<>(sinceFirst.size());
    Iterator<Attempt> attempts = pencilled.iterator();
    for (Event event : sinceFirst) {
      if (!(event instanceof Event.Started)) {
        kept.add(event);
      } else if (attempts.next().stage() == Stage.PENCILLED) {
        cluster.apply(event);
        kept.add(event);
      }
    }
    sinceFirst.clear();
    events.addAll(kept);
    pencilled.clear();
  }

  public List<Event> drain() {
    List<Event> drained = events;
    events = new ArrayList<>();
    return drained;
  }
}
