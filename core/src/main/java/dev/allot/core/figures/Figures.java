package dev.allot.core.figures;

import dev.allot.core.event.PlanResult;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;

/**
 * Every number behind the metrics, at one instant.
 *
 * @param queues the root first, which has the cluster's totals, and each queue after its parent
 * @param capacity of all nodes, reachable or not
 * @param lendable the total that revocable tasks may have
 * @param cordonedNodes those being drained too
 * @param searches for victims, by the claimant's tier
 */
public record Figures(
    long at,
    List<QueueFigures> queues,
    Resources capacity,
    Resources lendable,
    int nodes,
    int reachableNodes,
    int cordonedNodes,
    int drainingNodes,
    int lostNodes,
    long nodesJoined,
    long nodesRemoved,
    Map<Tier, Searches> searches,
    Map<PlanResult, Long> plansSettled) {
  /** How many searches were made, and how many of them found no plan. */
  public record Searches(long made, long failed) {}

  public QueueFigures root() {
    return queues.getFirst();
  }
}
