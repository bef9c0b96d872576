package dev.allot.core.reservation;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.placement.Fit;
import dev.allot.core.resource.Amounts;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Room kept for a blocked task, on nodes and under limits. It lasts for one pass and binds only the
 * tasks that come after it in fair order.
 */
public final class Reservation {
  private final Job job;
  private final long startsAt;
  private final Map<Node, Integer> members = new LinkedHashMap<>();

  // What others may still take for good; negative where the task is short.
  private final Map<Node, Amounts> spareOnNode = new HashMap<>();
  private final Map<Limit, Long> spareUnderLimit = new LinkedHashMap<>();

  /**
   * {@code fit} holds the room as it will be at {@code startsAt}, or as it is now if that is never.
   */
  Reservation(Job job, long startsAt, List<Node> placement, Fit fit) {
    this.job = job;
    this.startsAt = startsAt;
    for (Node node : placement) {
      members.merge(node, 1, Integer::sum);
      spareOnNode.computeIfAbsent(node, _ -> fit.roomOn(node).copy()).add(job.request(), -1);
    }
    Fit.limitsOn(job).forEach(limit -> spareUnderLimit.put(limit, fit.spareUnder(limit)));
  }

  public Job job() {
    return job;
  }

  /**
   * When time limits will have freed the room; {@link Millis#NEVER} if it is kept for a starved
   * task.
   */
  public long startsAt() {
    return startsAt;
  }

  public Set<Node> nodes() {
    return Collections.unmodifiableSet(members.keySet());
  }

  int membersOn(Node node) {
    return members.getOrDefault(node, 0);
  }

  boolean outlastedBy(Job other, long now) {
    return startsAt == Millis.NEVER || Millis.after(now, other.spec().timeLimit()) > startsAt;
  }

  /** How many attempts of another job may stay on a node. */
  int allows(Job other, Node node) {
    Amounts spare = spareOnNode.get(node);
    int allowed = Integer.MAX_VALUE;
    for (int d = 0; spare != null && d < job.request().size(); d++) {
      if (job.request().get(d) > 0 && other.request().get(d) > 0) {
        allowed = Math.clamp(spare.get(d) / other.request().get(d), 0, allowed);
      }
    }
    return allowed;
  }

  boolean leavesHeadroomFor(Job other) {
    for (Map.Entry<Limit, Long> spare : spareUnderLimit.entrySet()) {
      if (Fit.charge(other, spare.getKey()) * other.width() > Math.max(0, spare.getValue())) {
        return false;
      }
    }
    return true;
  }

  void charge(Job other, List<Node> placement) {
    for (Node node : placement) {
      Amounts spare = spareOnNode.get(node);
      if (spare != null) {
        spare.add(other.request(), -1);
      }
    }
    spareUnderLimit.replaceAll((limit, spare) -> spare - Fit.charge(other, limit) * other.width());
  }

  /** The free room that it keeps from others. */
  Amounts idled() {
    Amounts idled = new Amounts();
    members.forEach(
        (node, count) ->
            idled.add(
                Amounts.of(
                    job.request().size(),
                    d -> Math.min(node.available().get(d), job.request().get(d) * count)),
                1));
    spareUnderLimit
        .keySet()
        .forEach(
            limit ->
                idled.set(
                    limit.dimension(),
                    Math.max(
                        idled.get(limit.dimension()),
                        Math.min(limit.headroomNow(), job.taskRequest().get(limit.dimension())))));
    return idled;
  }
}
