package dev.allot.core.placement;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why a node cannot take a task now. Placement, preemption and explanations all ask here. */
public enum Misfit {
  WRONG_LABEL,
  TOO_SMALL,
  UNREACHABLE,
  NO_ROOM;

  /** Null if one of the job's attempts could start on the node. */
  public static @Nullable Misfit of(Job job, Node node) {
    if (unmetLabel(job, node) != null) {
      return WRONG_LABEL;
    } else if (!node.capacity().holds(job.request())) {
      return TOO_SMALL;
    } else if (!node.isReachable()) {
      return UNREACHABLE;
    }
    return node.available().holds(job.request()) ? null : NO_ROOM;
  }

  /** Whether only other tasks stand in the way, if anything does. */
  public static boolean isEligible(Job job, Node node) {
    Misfit misfit = of(job, node);
    return misfit == null || misfit == NO_ROOM;
  }

  public static List<Node> eligibleNodes(Job job, Nodes nodes) {
    List<Node> eligible = new ArrayList<>();
    for (Node node : nodes.mayMatch(job.spec().constraints())) {
      if (isEligible(job, node)) {
        eligible.add(node);
      }
    }
    return eligible;
  }

  /** The first label that the job needs and the node lacks, or has with another value. */
  public static @Nullable String unmetLabel(Job job, Node node) {
    Map<String, String> labels = node.spec().labels();
    if (!job.spec().constraints().isEmpty()) {
      for (Map.Entry<String, String> constraint : job.spec().constraints().entrySet()) {
        if (!constraint.getValue().equals(labels.get(constraint.getKey()))) {
          return constraint.getKey();
        }
      }
    }
    String same = job.spec().same();
    return same == null || labels.containsKey(same) ? null : same;
  }

  /** The outermost limit that leaves no room for the job's next task now. */
  public static @Nullable Limit bindingLimit(Job job) {
    for (Limit limit : job.queue().limitsInForce()) {
      if (binds(limit, job)) {
        return limit;
      }
    }
    return null;
  }

  public static boolean binds(Limit limit, Job job) {
    long asked = job.taskRequest().get(limit.dimension());
    return asked > 0 && asked > limit.headroomNow();
  }
}
