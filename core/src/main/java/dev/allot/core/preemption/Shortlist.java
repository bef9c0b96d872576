package dev.allot.core.preemption;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * On a very large cluster, the nodes on which a cheap plan is likeliest, to be searched before the
 * rest.
 */
final class Shortlist {
  /** With fewer attempts than this, searching every node is quick enough. */
  private static final int MANY_ATTEMPTS = 50_000;

  private static final int LEAST_NODES = 256;

  private Shortlist() {}

  /**
   * The nodes where room is coming free, then those of the lowest ranks and latest jobs. Null if
   * the whole cluster is to be searched at once, as it must be where a limit may need victims from
   * anywhere.
   */
  static @Nullable List<Node> of(
      Job claimant, Grounds grounds, Judge judge, List<Queue> leaves, List<Node> eligible) {
    long attempts = leaves.stream().mapToLong(leaf -> leaf.account().tasks(Stage.RUNNING)).sum();
    long members = (long) claimant.readyCount() * claimant.width();
    if (attempts < MANY_ATTEMPTS
        || LEAST_NODES + members >= eligible.size()
        || claimant.spec().same() != null
        || isNearLimit(claimant)) {
      return null;
    }
    Set<Node> nodes = new LinkedHashSet<>();
    eligible.stream()
        .filter(node -> !node.stopping().isEmpty() && Room.uncommitted(claimant, node).slots() > 0)
        .limit(members)
        .forEach(nodes::add);
    for (Job job : likeliestFirst(claimant, grounds, leaves)) {
      if (nodes.size() >= LEAST_NODES + members) {
        break;
      }
      List<Task> running =
          job.tasks().stream()
              .filter(task -> task.liveMembers() > 0)
              .limit(LEAST_NODES + members)
              .toList();
      if (judge.mayTake(new Victim(running.getFirst()))) {
        running.stream()
            .flatMap(task -> task.attempts().stream())
            .map(Attempt::node)
            .filter(node -> Misfit.isEligible(claimant, node))
            .forEach(nodes::add);
      }
    }
    return List.copyOf(nodes);
  }

  private static boolean isNearLimit(Job job) {
    return Fit.limitsOn(job).stream()
        .anyMatch(
            limit ->
                limit.headroomNow() / job.taskRequest().get(limit.dimension()) < job.readyCount());
  }

  private static List<Job> likeliestFirst(Job claimant, Grounds grounds, List<Queue> leaves) {
    record Rated(Job job, Cost cost) {}
    Draft present = new Draft();
    return leaves.stream()
        .flatMap(leaf -> leaf.runningJobs().stream())
        .map(job -> new Rated(job, Candidates.classOf(job, claimant, grounds, present)))
        .sorted(Comparator.comparing(Rated::cost).thenComparingLong(rated -> -rated.job().id()))
        .map(Rated::job)
        .toList();
  }
}
