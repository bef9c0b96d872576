package dev.allot.core.lifecycle;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.preemption.Holds;
import dev.allot.core.text.Suggestions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes nodes out of service and back, and carries out the preemptions that have no claimant. */
public final class Maintenance {
  private final Cluster cluster;
  private final Journal journal;
  private final Holds holds;
  private final Lifecycle lifecycle;
  private long drainedVersion = -1;
  private long nextDeadline = Millis.NEVER;

  public Maintenance(Cluster cluster, Journal journal, Holds holds, Lifecycle lifecycle) {
    this.cluster = cluster;
    this.journal = journal;
    this.holds = holds;
    this.lifecycle = lifecycle;
  }

  /** With no {@code drainBy}, a drain that is under way goes on. */
  public void cordon(String name, String reason, @Nullable Long drainBy) {
    Node node = named(name);
    NodeCondition before = node.condition();
    Long deadline = drainBy == null ? before.drainBy() : drainBy;
    if (!reason.equals(before.cordon()) || !Objects.equals(deadline, before.drainBy())) {
      dropHoldsOn(node, PlanResult.NO_LONGER_FITS);
      journal.record(new Event.NodeCordoned(cluster.now(), name, reason, deadline));
    }
  }

  public void resume(String name) {
    if (named(name).condition().cordon() != null) {
      journal.record(new Event.NodeResumed(cluster.now(), name));
    }
  }

  public void markLost(Node node) {
    cluster.setReachable(node.name(), false);
    if (!node.condition().lost()) {
      dropHoldsOn(node, PlanResult.NODE_LOST);
      journal.record(new Event.NodeLost(cluster.now(), node.name()));
      replaceTasksOn(node.name());
    }
  }

  /** A new queue tree may allow more to be replaced. */
  public void replaceTasksOnLostNodes() {
    cluster
        .conditions()
        .abnormal()
        .forEach(
            (name, condition) -> {
              if (condition.lost()) {
                replaceTasksOn(name);
              }
            });
  }

  public void remove(Node node) {
    dropHoldsOn(node, PlanResult.NODE_LOST);
    lifecycle.lose(node.name(), cluster.attemptsOn(node.name()));
    journal.record(new Event.NodeRemoved(cluster.now(), node.name()));
    holds.dropUnusable(PlanResult.NO_LONGER_FITS);
  }

  /** Returns how many attempts were given notice. */
  public int preempt(long id, String cause) {
    List<Attempt> victims =
        lifecycle.uncancelled(id).attempts().stream().filter(each -> each.stop() == null).toList();
    if (victims.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT, List.of(), "job %d has no running task to preempt".formatted(id));
    }
    evict(victims, cluster.plans().nextId(), Reason.OPERATOR, cause);
    return victims.size();
  }

  public long nextDeadline() {
    return nextDeadline;
  }

  /** Moves what may move off the nodes that are being drained. */
  public void drain() {
    if (drainedVersion == cluster.changes().version() && nextDeadline > cluster.now()) {
      return;
    }
    nextDeadline = Millis.NEVER;
    cluster
        .conditions()
        .abnormal()
        .forEach(
            (name, condition) -> {
              Long deadline = condition.drainBy();
              if (deadline != null) {
                drain(name, deadline, "%s is drained: %s".formatted(name, condition.cordon()));
              }
            });
    drainedVersion = cluster.changes().version();
  }

  private void drain(String name, long deadline, String cause) {
    long plan = cluster.plans().nextId();
    boolean isDue = deadline <= cluster.now();
    nextDeadline = isDue ? nextDeadline : Math.min(nextDeadline, deadline);
    for (Attempt attempt : cluster.attemptsOn(name)) {
      if (attempt.stop() == null && (isDue || maySpare(attempt))) {
        evict(
            attempt.task().attempts().stream().filter(each -> each.stop() == null).toList(),
            plan,
            Reason.DRAIN,
            cause);
      }
    }
  }

  /** Batch tasks are left to finish. */
  private static boolean maySpare(Attempt attempt) {
    Job job = attempt.job();
    return job.isService() && (!attempt.isHealthy() || job.available() > job.minAvailable());
  }

  private void evict(List<Attempt> victims, long plan, Reason reason, String cause) {
    long now = cluster.now();
    for (Attempt victim : victims) {
      journal.record(
          new Event.Evicted(
              now,
              victim.id(),
              victim.node().name(),
              victim.job().killTimeFrom(now),
              plan,
              reason,
              cause));
    }
  }

  private void replaceTasksOn(String name) {
    lifecycle.lose(
        name,
        cluster.attemptsOn(name).stream()
            .filter(attempt -> attempt.job().onLostNode() == OnLostNode.REPLACE)
            .toList());
  }

  private void dropHoldsOn(Node node, PlanResult result) {
    List.copyOf(node.holds()).forEach(plan -> holds.drop(plan, result));
  }

  private Node named(String name) {
    Node node = cluster.nodes().find(name);
    if (node == null) {
      List<String> names = cluster.nodes().all().stream().map(Node::name).toList();
      throw new Refusal(
          Refusal.Kind.INVALID,
          List.of("node"),
          "there is no node '" + name + "'" + Suggestions.ifNear(name, names));
    }
    return node;
  }
}
