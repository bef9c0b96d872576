package dev.allot.core.preemption;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * On a very large cluster, the nodes on which a cheap plan is likeliest, to be searched before the
 * rest.
 */
final class Shortlist {
  /** With fewer attempts than this, searching every node is quick enough. */
  private static final int MANY_ATTEMPTS = 50_000;

  private static final int LEAST_NODES = 128;

  /** One attempt or, without one, a job under a cost that none of its attempts is below. */
  private record Lead(Cost cost, Job job, @Nullable Attempt attempt) implements Comparable<Lead> {
    @Override
    public int compareTo(Lead other) {
      int order = cost.compareTo(other.cost);
      order = order != 0 ? order : Long.compare(other.job.id(), job.id());
      return order != 0 ? order : Integer.compare(other.task(), task());
    }

    private int task() {
      return attempt == null ? Integer.MAX_VALUE : attempt.id().task();
    }
  }

  private final Cluster cluster;
  private final Job claimant;
  private final Judge judge;
  private final long now;
  private final double claimedShare;

  Shortlist(Cluster cluster, Job claimant, Judge judge, long now) {
    this.cluster = cluster;
    this.claimant = claimant;
    this.judge = judge;
    this.now = now;
    this.claimedShare = shareOf(claimant);
  }

  /**
   * The nodes where room is coming free, then those of the lowest ranks' least unsaved work. Null
   * if the whole cluster is to be searched at once, as it must be where a limit may need victims
   * from anywhere.
   */
  @Nullable List<Node> among(List<Queue> leaves, int mostTasks) {
    long attempts = leaves.stream().mapToLong(leaf -> leaf.account().tasks(Stage.RUNNING)).sum();
    long members = (long) Math.min(mostTasks, claimant.readyCount()) * claimant.width();
    if (attempts < MANY_ATTEMPTS
        || LEAST_NODES + members >= cluster.nodes().mayTake(claimant).size()
        || claimant.spec().same() != null
        || claimant.pins() != null
        || isNearLimit(claimant)) {
      return null;
    }
    Set<Node> nodes = new LinkedHashSet<>();
    cluster.nodes().vacating().stream()
        .filter(
            node ->
                Misfit.isEligible(claimant, node) && Room.uncommitted(claimant, node).slots() > 0)
        .limit(members)
        .forEach(nodes::add);
    PriorityQueue<Lead> leads = new PriorityQueue<>(jobLeads(leaves));
    while (nodes.size() < LEAST_NODES + members && !leads.isEmpty()) {
      Lead lead = leads.remove();
      if (lead.attempt() == null) {
        follow(lead, leads);
      } else if (Misfit.isEligible(claimant, lead.attempt().node())) {
        nodes.add(lead.attempt().node());
      }
    }
    return List.copyOf(nodes);
  }

  private List<Lead> jobLeads(List<Queue> leaves) {
    Draft present = new Draft();
    List<Lead> leads = new ArrayList<>();
    for (Queue leaf : leaves) {
      for (Job job : leaf.runningJobs()) {
        Cost rank = Candidates.classOf(job, claimant, judge.grounds(), present);
        leads.add(new Lead(costOf(job, rank, job.lastSavedAt()), job, null));
      }
    }
    return leads;
  }

  private void follow(Lead lead, PriorityQueue<Lead> leads) {
    Job job = lead.job();
    long matureIfStartedBy = now - job.queue().settings().minRuntime();
    boolean judged = false;
    for (Task task : job.tasks()) {
      if (task.liveMembers() > 0 && !judged && !judge.mayTake(new Victim(task))) {
        return;
      }
      judged |= task.liveMembers() > 0;
      for (Attempt attempt : task.attempts()) {
        if (attempt.stop() == null && attempt.startedAt() <= matureIfStartedBy) {
          leads.add(new Lead(costOf(job, lead.cost(), attempt.savedAt()), job, attempt));
        }
      }
    }
  }

  /** A small task stands for as many of its age as would make the room. */
  private Cost costOf(Job job, Cost rank, long savedAt) {
    double lost = Math.max(claimedShare, shareOf(job)) * (double) (now - savedAt);
    return new Cost(rank.foreign(), rank.ranksBelow(), lost, 0, 0);
  }

  private double shareOf(Job job) {
    return cluster.nodes().capacity().dominantShareOf(job.taskRequest());
  }

  private static boolean isNearLimit(Job job) {
    return Fit.limitsOn(job).stream()
        .anyMatch(
            limit ->
                limit.headroomNow() / job.taskRequest().get(limit.dimension()) < job.readyCount());
  }
}
