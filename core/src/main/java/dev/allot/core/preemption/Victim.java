package dev.allot.core.preemption;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import java.util.Comparator;
import java.util.List;

/** A running task, or a whole gang, that one search may take. */
final class Victim {
  /** Among equals, the latest job and its last task go first. */
  static final Comparator<Victim> NEWEST_FIRST =
      Comparator.<Victim>comparingLong(victim -> -victim.job.id())
          .thenComparingInt(victim -> -victim.task.index());

  static final Comparator<Victim> CHEAPEST_FIRST =
      (one, other) -> {
        int order = one.cost.compareTo(other.cost);
        return order != 0 ? order : NEWEST_FIRST.compare(one, other);
      };

  final Task task;
  final Job job;
  final List<Attempt> members;

  /** False if it was only pencilled in by the present pass. */
  final boolean launched;

  Cost cost = Cost.ZERO;

  /** Whether the present {@link Draft} has it gone. */
  boolean gone;

  Victim(Task task) {
    this.task = task;
    this.job = task.job();
    this.members = task.attempts();
    this.launched = members.getFirst().stage() != Stage.PENCILLED;
  }

  Node firstNode() {
    return members.getFirst().node();
  }

  long holds(int dimension) {
    return job.request().get(dimension) * members.size();
  }

  /** Whether swapping the two could change nothing. */
  boolean isTwinOf(Victim other) {
    boolean sameDevices =
        !Gpus.arePartlyAskedBy(job)
            || members.getFirst().gpus().equals(other.members.getFirst().gpus());
    return job.equals(other.job)
        && sameDevices
        && cost.equals(other.cost)
        && firstNode().equals(other.firstNode());
  }

  void leave(Fit fit) {
    for (Attempt member : members) {
      fit.leave(member);
    }
  }

  void stay(Fit fit) {
    for (Attempt member : members) {
      fit.stay(member);
    }
  }

  boolean helps(Fit fit) {
    for (Attempt member : members) {
      if (fit.isHelpedBy(member)) {
        return true;
      }
    }
    return false;
  }
}
