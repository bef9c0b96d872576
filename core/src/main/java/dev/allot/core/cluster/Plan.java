package dev.allot.core.cluster;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Room that is held for a claimant, from the decision until it starts or the hold is dropped. */
public final class Plan {
  private final long id;
  private final Task task;
  private final List<Node> nodes;
  private final Map<Node, Integer> membersByNode = new LinkedHashMap<>();
  private final boolean borrowing;

  final Set<Attempt> victims = new LinkedHashSet<>();
  boolean tookVictims;

  Plan(long id, Task task, List<Node> nodes, boolean borrowing) {
    this.id = id;
    this.task = task;
    this.nodes = List.copyOf(nodes);
    this.borrowing = borrowing;
    nodes.forEach(node -> membersByNode.merge(node, 1, Integer::sum));
  }

  public long id() {
    return id;
  }

  public Task task() {
    return task;
  }

  public Job job() {
    return task.job();
  }

  /** One for each member. */
  public List<Node> nodes() {
    return nodes;
  }

  public Set<Node> distinctNodes() {
    return Collections.unmodifiableSet(membersByNode.keySet());
  }

  public int membersOn(Node node) {
    return membersByNode.getOrDefault(node, 0);
  }

  /** Those that have not exited yet. */
  public Collection<Attempt> victims() {
    return Collections.unmodifiableSet(victims);
  }

  public boolean tookVictims() {
    return tookVictims;
  }

  boolean isBorrowing() {
    return borrowing;
  }
}
