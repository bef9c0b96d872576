package dev.allot.core.cluster;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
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
  private final List<List<Integer>> gpus;
  private final Map<Node, List<Integer>> gpusByNode = new HashMap<>();
  private final boolean borrowing;

  final Set<Attempt> victims = new LinkedHashSet<>();
  boolean tookVictims;

  Plan(long id, Task task, List<Node> nodes, List<List<Integer>> gpus, boolean borrowing) {
    this.gpus = gpus;
    this.id = id;
    this.task = task;
    this.nodes = List.copyOf(nodes);
    this.borrowing = borrowing;
    for (int member = 0; member < nodes.size(); member++) {
      membersByNode.merge(nodes.get(member), 1, Integer::sum);
      gpusByNode
          .computeIfAbsent(nodes.get(member), _ -> new ArrayList<>())
          .addAll(gpus.get(member));
    }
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

  List<List<Integer>> gpus() {
    return gpus;
  }

  /** A device is listed once for each member that has a part of it. */
  List<Integer> gpusOn(Node node) {
    return gpusByNode.getOrDefault(node, List.of());
  }

  boolean isBorrowing() {
    return borrowing;
  }
}
