package dev.allot.core.placement;

import dev.allot.core.cluster.Gpus;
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
  NOT_ITS_VOLUME,
  WRONG_LABEL,
  WRONG_USER,
  TOO_SMALL,
  UNREACHABLE,
  NO_ROOM,
  /** Enough GPU is free in all, but not on devices that the task could use. */
  NO_DEVICE;

  /** Null if one of the job's attempts could start on the node. */
  public static @Nullable Misfit of(Job job, Node node) {
    if (job.mostOn(node) == 0) {
      return NOT_ITS_VOLUME;
    } else if (unmetLabel(job, node) != null) {
      return WRONG_LABEL;
    } else if (!runsJobsOf(job.spec().user(), node)) {
      return WRONG_USER;
    } else if (!node.capacity().holds(job.request())) {
      return TOO_SMALL;
    } else if (!node.isReachable()) {
      return UNREACHABLE;
    } else if (!node.available().holds(job.request())) {
      return NO_ROOM;
    }
    return Gpus.areAskedBy(job) && node.gpus().slots(job) == 0 ? NO_DEVICE : null;
  }

  /** Whether the node's labels and owner allow the job, whatever its size. */
  public static boolean matches(Job job, Node node) {
    return unmetLabel(job, node) == null && runsJobsOf(job.spec().user(), node);
  }

  private static boolean runsJobsOf(String user, Node node) {
    return node.spec().onlyUser() == null || user.equals(node.spec().onlyUser());
  }

  /** Whether only other tasks stand in the way, if anything does. */
  public static boolean isEligible(Job job, Node node) {
    Misfit misfit = of(job, node);
    return misfit == null || misfit == NO_ROOM || misfit == NO_DEVICE;
  }

  public static List<Node> eligibleNodes(Job job, Nodes nodes) {
    List<Node> eligible = new ArrayList<>();
    for (Node node : nodes.mayTake(job)) {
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
    for (Limit limit : job.limits()) {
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
