package dev.allot.server.metrics;

import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.ResourceRows;
import dev.allot.api.metrics.Rows;
import dev.allot.api.wire.Json;
import dev.allot.core.event.PlanResult;
import dev.allot.core.figures.Figures;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.NodeView;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the scheduler knows.
 *
 * @param nodes those that are to have series of their own
 */
record ClusterMetrics(Figures figures, List<NodeView> nodes) implements Metrics {
  private enum NodeState {
    REACHABLE,
    UNREACHABLE
  }

  @Override
  public void addTo(MesosSnapshot snapshot) {
    snapshot.putAll(figures);
  }

  @Override
  public void addTo(Exposition out) {
    Set<String> resources = declaredResources();
    QueueFamilies.addTo(out, figures.queues(), resources);
    cluster(out.of(figures), resources);
    searches(
        out.of(figures.searches().entrySet(), each -> Labels.of("tier", Json.name(each.getKey()))));
    nodes(out.of(nodes, node -> Labels.of("node", node.spec().name())));
  }

  private static void cluster(Rows<Figures> cluster, Set<String> resources) {
    cluster
        .byResource(_ -> resources)
        .gauge("cluster_capacity", "The size of all nodes, reachable or not.", Figures::capacity);
    cluster
        .byResource(_ -> Set.of(Resources.CPU, Resources.MEMORY))
        .gauge("cluster_lendable", "What revocable tasks may have in all.", Figures::lendable);
    cluster
        .by("state", EnumSet.allOf(NodeState.class))
        .gauge(
            "nodes",
            "Nodes in the cluster.",
            part ->
                part.key() == NodeState.REACHABLE
                    ? part.of().reachableNodes()
                    : part.of().nodes() - part.of().reachableNodes());
    cluster.gauge(
        "nodes_cordoned",
        "Nodes on which nothing new starts, draining ones too.",
        Figures::cordonedNodes);
    cluster.gauge(
        "nodes_draining", "Nodes that are being drained, or have been.", Figures::drainingNodes);
    cluster.gauge(
        "nodes_lost", "Unreachable nodes that have been silent for too long.", Figures::lostNodes);
    cluster.counter("nodes_joined", "Nodes that have joined.", all -> (double) all.nodesJoined());
    cluster.counter(
        "nodes_removed", "Nodes that were removed.", all -> (double) all.nodesRemoved());
    cluster
        .by("result", EnumSet.allOf(PlanResult.class))
        .counter(
            "preemption_plans",
            "Plans that have ended. Any result but started was fruitless.",
            part -> part.of().plansSettled().getOrDefault(part.key(), 0L).doubleValue());
  }

  private static void searches(Rows<Map.Entry<Tier, Figures.Searches>> tiers) {
    tiers.counter(
        "preemption_searches",
        "Searches for victims, by the claimant's tier.",
        tier -> (double) tier.getValue().made());
    tiers.counter(
        "preemption_search_failures",
        "Searches that found no plan.",
        tier -> (double) tier.getValue().failed());
  }

  private static void nodes(Rows<NodeView> nodes) {
    nodes.gauge(
        "node_reachable",
        "1 while the node's agent is connected.",
        node -> node.reachable() ? 1 : 0);
    nodes.gauge(
        "node_cordoned",
        "1 while nothing new may start there.",
        node -> node.condition().cordon() == null ? 0 : 1);
    ResourceRows<NodeView> amounts = nodes.byResource(node -> node.spec().resources().names());
    amounts.gauge("node_capacity", "The node's declared size.", node -> node.spec().resources());
    amounts.gauge("node_used", "What the node's tasks have been given.", NodeView::used);
  }

  /**
   * The resources that an operator has named. A job may ask for any name, so demand alone makes no
   * series; those that have lost work stay, so that no counter vanishes with a node.
   */
  private Set<String> declaredResources() {
    Set<String> names = new TreeSet<>(Set.of(Resources.CPU, Resources.MEMORY));
    names.addAll(figures.capacity().names());
    names.addAll(figures.root().guarantee().names());
    names.addAll(figures.root().total().preempted().names());
    figures.queues().forEach(queue -> names.addAll(queue.limit().keySet()));
    return names;
  }
}
