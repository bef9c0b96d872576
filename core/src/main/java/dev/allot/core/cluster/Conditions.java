package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.node.NodeCondition;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps each machine's {@link NodeCondition} and owners in step in both of its pools. */
public final class Conditions {
  private final Cluster cluster;
  private final SortedMap<String, NodeCondition> abnormal = new TreeMap<>();

  Conditions(Cluster cluster) {
    this.cluster = cluster;
  }

  /** By node. */
  public Map<String, NodeCondition> abnormal() {
    return Collections.unmodifiableMap(abnormal);
  }

  void cordon(String name, @Nullable String reason, @Nullable Long drainBy) {
    set(name, new NodeCondition(reason, drainBy, cluster.nodes().get(name).condition().lost()));
  }

  void setLost(String name, boolean lost) {
    NodeCondition before = cluster.nodes().get(name).condition();
    set(name, new NodeCondition(before.cordon(), before.drainBy(), lost));
  }

  void set(String name, NodeCondition condition) {
    abnormal.compute(name, (_, _) -> condition.equals(NodeCondition.NORMAL) ? null : condition);
    cluster.poolsOf(name).forEach(node -> cluster.nodes(node.pool()).setCondition(node, condition));
  }

  /** Must follow a change to the node's labels or to the queue tree. */
  void assignOwners(String name) {
    Map<String, String> labels = cluster.nodes().get(name).spec().labels();
    List<Queue> owners =
        cluster.queues().withDedicatedNodes().stream()
            .filter(queue -> requireNonNull(queue.dedicatedNodes()).unmetBy(labels) == null)
            .toList();
    // Most nodes have none, and one shared list keeps a scan of all nodes in the cache.
    cluster.poolsOf(name).forEach(node -> node.owners = owners.isEmpty() ? List.of() : owners);
  }
}
