package dev.allot.core.quota;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.resource.Resources;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a queue file.
 *
 * @param limit a resource that is not named is unlimited; zero is a real limit
 * @param policy inherited when null; first in, first out at the top
 * @param usageHalfLife when set, decayed past use orders this queue's children
 * @param defaults the resources of a task that names none; inherited when null; one CPU at the top
 * @param dedicatedNodes the labels of the nodes that run only its jobs, and those of queues below
 * @param onLostNode inherited when null; waiting at the top
 */
public record QueueSpec(
    Map<String, Quantity> guarantee,
    Map<String, Quantity> limit,
    double weight,
    @Nullable Policy policy,
    @Nullable Long usageHalfLife,
    @Nullable Resources defaults,
    PreemptionSpec preemption,
    QueueAccess access,
    @Nullable Constraints dedicatedNodes,
    @Nullable OnLostNode onLostNode) {
  /** A queue with nothing stated, as an implied parent is. */
  public static final QueueSpec PLAIN =
      new QueueSpec(Map.of(), Map.of(), 1, null, null, null, PreemptionSpec.INHERIT);

  public QueueSpec {
    guarantee = Collections.unmodifiableSortedMap(new TreeMap<>(guarantee));
    limit = Collections.unmodifiableSortedMap(new TreeMap<>(limit));
  }

  /** One that says only how room is shared. */
  public QueueSpec(
      Map<String, Quantity> guarantee,
      Map<String, Quantity> limit,
      double weight,
      @Nullable Policy policy,
      @Nullable Long usageHalfLife,
      @Nullable Resources defaults,
      PreemptionSpec preemption) {
    this(
        guarantee,
        limit,
        weight,
        policy,
        usageHalfLife,
        defaults,
        preemption,
        QueueAccess.INHERIT,
        null,
        null);
  }
}
