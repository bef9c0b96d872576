package dev.allot.core.preemption;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Task;
import dev.allot.core.event.Reason;
import java.util.List;

/** A plan that has been found but not yet made: room for one task, and who must go for it. */
public record Claim(Job job, int task, boolean borrowing, List<Node> nodes, List<Taken> victims) {
  /** A victim, with the first ground on which it passes. */
  public record Taken(Task task, Reason reason) {}
}
