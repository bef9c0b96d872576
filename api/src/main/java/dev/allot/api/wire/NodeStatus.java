package dev.allot.api.wire;

import dev.allot.api.isolation.Isolation;
import dev.allot.core.Millis;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.NodeView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node and what is on it.
 *
 * @param reachable whether its agent is connected and takes orders; if not, it gets no new tasks
 * @param reason why it is cordoned, which it may be in any state but ready
 * @param drainBy the deadline of its drain, if that has one
 * @param note what keeps it from being reachable, and what will come of that
 * @param dedicatedTo the queues that it is kept for; empty if it serves all
 * @param isolation null while no agent is connected
 * @param held room kept for claimants
 * @param lendable the total that revocable tasks may have
 * @param lent to revocable tasks, which {@code used} leaves out
 */
public record NodeStatus(
    String name,
    State state,
    boolean reachable,
    @Nullable String reason,
    @Nullable Instant drainBy,
    @Nullable String note,
    List<String> dedicatedTo,
    @Nullable Isolation isolation,
    Map<String, String> labels,
    Resources resources,
    Resources used,
    Resources held,
    Resources lendable,
    Resources lent,
    int tasks,
    Map<String, Resources> usedByQueue) {
  /** The last that applies. */
  public enum State {
    READY,
    CORDONED,
    DRAINING,
    DRAINED,
    UNREACHABLE,
    LOST
  }

  public static NodeStatus of(NodeView node, @Nullable Isolation isolation) {
    return of(node, isolation, null);
  }

  public static NodeStatus of(NodeView node, @Nullable Isolation isolation, @Nullable String note) {
    NodeSpec spec = node.spec();
    Long drainBy = node.condition().drainBy();
    return new NodeStatus(
        spec.name(),
        stateOf(node),
        node.reachable(),
        node.condition().cordon(),
        drainBy == null || drainBy == Millis.NEVER ? null : Instant.ofEpochMilli(drainBy),
        note,
        node.dedicatedTo(),
        isolation,
        spec.labels(),
        spec.resources(),
        node.used(),
        node.held(),
        node.lendable(),
        node.lent(),
        node.attempts(),
        node.usedByQueue());
  }

  private static State stateOf(NodeView node) {
    NodeCondition condition = node.condition();
    if (!node.reachable()) {
      return condition.lost() ? State.LOST : State.UNREACHABLE;
    } else if (condition.drainBy() != null) {
      return node.attempts() > 0 ? State.DRAINING : State.DRAINED;
    }
    return condition.cordon() != null ? State.CORDONED : State.READY;
  }
}
