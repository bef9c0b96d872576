package dev.allot.core.placement;

import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import dev.allot.core.cluster.Pins;
import dev.allot.core.cluster.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why a node cannot take a task now. Placement, preemption and explanations all ask here. */
public enum Misfit {
  NOT_ITS_VOLUME,
  WRONG_LABEL,
  WRONG_USER,
  /** To another queue. */
  DEDICATED,
  TOO_SMALL,
  CORDONED,
  UNREACHABLE,
  /** The job has as many tasks as it allows on a value of one of the node's labels. */
  SPREAD,
  NO_ROOM,
  /** Enough GPU is free in all, but not on devices that the task could use. */
  NO_DEVICE;

  /** Null if one of the job's attempts could start on the node. */
  public static @Nullable Misfit of(Job job, Node node) {
    Pins pins = job.pins();
    if (pins != null && pins.readyOn(node) == 0) {
      return NOT_ITS_VOLUME;
    } else if (unmetLabel(job, node) != null) {
      return WRONG_LABEL;
    } else if (!runsJobsOf(job.spec().user(), node)) {
      return WRONG_USER;
    } else if (!serves(job.queue(), node)) {
      return DEDICATED;
    } else if (!node.capacity().holds(job.request())) {
      return TOO_SMALL;
    } else if (!node.isOpen()) {
      return node.condition().cordon() == null ? UNREACHABLE : CORDONED;
    } else if (job.spread().leftOn(node) <= 0) {
      return SPREAD;
    } else if (!node.available().holds(job.request())) {
      return NO_ROOM;
    }
    return Gpus.areAskedBy(job) && node.gpus().slots(job) == 0 ? NO_DEVICE : null;
  }

  /** Whether the node's labels and owners allow the job, whatever its size. */
  public static boolean matches(Job job, Node node) {
    return unmetLabel(job, node) == null
        && runsJobsOf(job.spec().user(), node)
        && serves(job.queue(), node);
  }

  private static boolean serves(Queue leaf, Node node) {
    return node.owners().isEmpty() || node.owners().stream().anyMatch(leaf::isWithin);
  }

  private static boolean runsJobsOf(String user, Node node) {
    return node.onlyUser() == null || user.equals(node.onlyUser());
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
    if (job.spec().same() == null && job.spec().constraints().byLabel().isEmpty()) {
      return null;
    }
    Map<String, String> labels = node.spec().labels();
    String unmet = job.spec().constraints().unmetBy(labels);
    String same = job.spec().same();
    return unmet != null || same == null || labels.containsKey(same) ? unmet : same;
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
