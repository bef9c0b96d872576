package dev.allot.core.preemption;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Room;
import java.util.HashMap;
import java.util.Map;

/**
 * The room that a job will find on each node once stopping tasks, and a draft's victims, are gone.
 */
final class Rooms {
  private final Job job;
  private final Map<Node, Room> changed = new HashMap<>();

  Rooms(Job job) {
    this.job = job;
  }

  /** A copy. */
  Room on(Node node) {
    Room room = changed.get(node);
    return room == null ? Room.uncommitted(job, node) : room.copy();
  }

  Room toChange(Node node) {
    return changed.computeIfAbsent(node, _ -> Room.uncommitted(job, node));
  }
}
