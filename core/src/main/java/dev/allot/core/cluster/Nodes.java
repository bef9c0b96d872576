package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.job.Constraints;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One {@link Pool} of the cluster's nodes, found by name, by label or by the room that they have.
 */
public final class Nodes {
  private final Pool pool;
  private final Dimensions dimensions;
  private final Changes changes;
  private final Map<String, Node> byName = new HashMap<>();
  private final Map<Map.Entry<String, String>, List<Node>> byLabel = new HashMap<>();
  private final List<Node> inOrder = new ArrayList<>();
  private final RoomIndex byRoom = new RoomIndex();
  private final Amounts capacity = new Amounts();
  private final Set<Node> vacating = new TreeSet<>(Comparator.comparingLong(Node::ordinal));
  private int reachable;

  long joined;
  long removed;

  Nodes(Pool pool, Dimensions dimensions, Changes changes) {
    this.pool = pool;
    this.dimensions = dimensions;
    this.changes = changes;
  }

  /** In the order of joining. */
  public List<Node> all() {
    return Collections.unmodifiableList(inOrder);
  }

  public int size() {
    return byName.size();
  }

  public @Nullable Node find(String name) {
    return byName.get(name);
  }

  /**
   * A list that includes every node meeting the constraints: those with the rarest of the labels.
   */
  public List<Node> mayMatch(Constraints constraints) {
    List<Node> fewest = all();
    for (Map.Entry<String, Constraints.Rule> rule : constraints.byLabel().entrySet()) {
      if (!rule.getValue().oneOf().isEmpty()) {
        List<Node> labelled =
            new Joined<>(
                rule.getValue().oneOf().stream()
                    .map(value -> labelled(rule.getKey(), value))
                    .toList());
        fewest = labelled.size() < fewest.size() ? labelled : fewest;
      }
    }
    return fewest;
  }

  public List<Node> labelled(String label, String value) {
    return Collections.unmodifiableList(byLabel.getOrDefault(Map.entry(label, value), List.of()));
  }

  /** A list that includes every node on which one of a job's waiting tasks could start. */
  public List<Node> mayTake(Job job) {
    return job.pins == null ? mayMatch(job.spec().constraints()) : job.pins.nodes(this);
  }

  /** Those on which room is coming free. */
  public Collection<Node> vacating() {
    return Collections.unmodifiableSet(vacating);
  }

  public RoomIndex byRoom() {
    return byRoom;
  }

  public Amounts capacity() {
    return capacity;
  }

  public Resources totalResources() {
    return dimensions.resources(capacity::get);
  }

  public int reachableCount() {
    return reachable;
  }

  public long joinedCount() {
    return joined;
  }

  public long removedCount() {
    return removed;
  }

  void setCapacity(Node node, Amounts amounts) {
    capacity.add(node.capacity, -1);
    node.capacity = amounts;
    capacity.add(amounts, 1);
    refresh(node);
  }

  void setReachable(Node node, boolean isReachable) {
    if (node.reachable != isReachable) {
      node.reachable = isReachable;
      reachable += isReachable ? 1 : -1;
      byRoom.update(node);
      changes.roomGained(node);
    }
  }

  void setCondition(Node node, NodeCondition condition) {
    node.condition = condition;
    byRoom.update(node);
    changes.roomGained(node);
  }

  Node get(String name) {
    return requireNonNull(byName.get(name), name);
  }

  void join(NodeSpec spec) {
    Node node = byName.get(spec.name());
    if (node == null) {
      node = new Node(spec, joined++, pool);
      byName.put(spec.name(), node);
      inOrder.add(node);
    } else {
      withdraw(node);
    }
    countSpreads(node, -1);
    node.spec = spec;
    node.onlyUser = spec.onlyUser();
    countSpreads(node, 1);
    node.capacity = pool == Pool.LENT ? new Amounts() : dimensions.amounts(spec.resources());
    capacity.add(node.capacity, 1);
    for (Map.Entry<String, String> label : spec.labels().entrySet()) {
      byLabel.computeIfAbsent(Map.Entry.copyOf(label), _ -> new ArrayList<>()).add(node);
    }
    refresh(node);
    changes.roomGained(node);
  }

  void remove(Node node) {
    setReachable(node, false);
    withdraw(node);
    byName.remove(node.name());
    inOrder.remove(node);
    removed++;
  }

  /** Must follow each change to a node's attempts or holds. */
  void refresh(Node node) {
    if (node.vacating == node.stopping.isEmpty()) {
      node.vacating = !node.vacating;
      if (node.vacating) {
        vacating.add(node);
      } else {
        vacating.remove(node);
      }
    }
    if (node.updateAvailable()) {
      changes.roomGained(node);
    }
    byRoom.update(node);
  }

  private void countSpreads(Node node, int sign) {
    node.attempts.forEach(attempt -> countSpread(attempt.job(), node, sign));
    node.holds.forEach(plan -> countSpread(plan.job(), node, sign * plan.membersOn(node)));
  }

  /** Taking attempts off may let the job onto other nodes than this one. */
  void countSpread(Job job, Node node, int attempts) {
    if (job.spread().isBounded()) {
      job.spread().add(node, attempts);
      if (attempts < 0) {
        changes.readinessMoved(job);
      }
    }
  }

  private void withdraw(Node node) {
    capacity.add(node.capacity, -1);
    for (Map.Entry<String, String> label : node.spec.labels().entrySet()) {
      List<Node> labelled = byLabel.get(label);
      if (labelled != null && labelled.remove(node) && labelled.isEmpty()) {
        byLabel.remove(label);
      }
    }
  }
}
