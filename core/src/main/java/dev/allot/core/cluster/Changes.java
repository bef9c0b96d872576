package dev.allot.core.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What has moved since the scheduler last looked, so that a pass need look at nothing else. */
public final class Changes {
  private final List<Queue> leaves = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();
  private final List<Node> gainedDeclared = new ArrayList<>();
  private final List<Node> gainedLent = new ArrayList<>();
  private long version;
  private long treeVersion;
  private long sizeVersion;

  /** Rises with every event that bears on a decision. */
  public long version() {
    return version;
  }

  /** Rises when the queue tree is replaced. */
  public long treeVersion() {
    return treeVersion;
  }

  /** Rises when nodes come, go or change, and with the tree. */
  public long sizeVersion() {
    return sizeVersion;
  }

  /** Hands over, once each, the leaves whose accounts have moved. */
  public void drainLeaves(Consumer<Queue> consumer) {
    for (Queue leaf : leaves) {
      leaf.changed = false;
      consumer.accept(leaf);
    }
    leaves.clear();
  }

  /**
   * Hands over, once each, the jobs that may have gained their first ready task or lost their last.
   */
  public void drainJobs(Consumer<Job> consumer) {
    for (Job job : jobs) {
      job.changed = false;
      consumer.accept(job);
    }
    jobs.clear();
  }

  /** The nodes on which a task may fit that did not before. */
  public List<Node> drainGainedRoom(Pool pool) {
    List<Node> gainedRoom = gained(pool);
    List<Node> gained = List.copyOf(gainedRoom);
    gained.forEach(node -> node.gained = false);
    gainedRoom.clear();
    return gained;
  }

  public boolean hasGainedRoom(Pool pool) {
    return !gained(pool).isEmpty();
  }

  private List<Node> gained(Pool pool) {
    return pool == Pool.LENT ? gainedLent : gainedDeclared;
  }

  void any() {
    version++;
  }

  void treeReplaced() {
    treeVersion++;
    resized();
  }

  void resized() {
    sizeVersion++;
  }

  void accountMoved(Queue leaf) {
    if (!leaf.changed) {
      leaf.changed = true;
      leaves.add(leaf);
    }
  }

  void readinessMoved(Job job) {
    if (!job.changed) {
      job.changed = true;
      jobs.add(job);
    }
  }

  void roomGained(Node node) {
    version += node.pool() == Pool.LENT ? 0 : 1;
    if (!node.gained) {
      node.gained = true;
      gained(node.pool()).add(node);
    }
  }
}
