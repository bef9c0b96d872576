package dev.allot.core.preemption;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Spread;
import java.util.HashMap;
import java.util.Map;

/**
 * The room that a job will find on each node once stopping tasks, and a draft's victims, are gone.
 */
final class Rooms {
  private final Job job;
  private final Map<Node, Room> changed = new HashMap<>();

  private final Spread spread;

  Rooms(Job job) {
    this.job = job;
    this.spread = job.spread().copy();
  }

  /** A copy. */
  Room on(Node node) {
    Room room = changed.get(node);
    room = room == null ? Room.uncommitted(job, node) : room.copy();
    room.limitTo(spread.leftOn(node));
    return room;
  }

  /** Counts the draft's members too. */
  Spread spread() {
    return spread;
  }

  Room toChange(Node node) {
    return changed.computeIfAbsent(node, _ -> Room.uncommitted(job, node));
  }
}
