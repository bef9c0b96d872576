package dev.allot.core;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Pool;
import dev.allot.core.order.Backlog;
import dev.allot.core.order.Line;
import dev.allot.core.placement.NodeChooser;
import java.util.List;

/**
 * Starts revocable tasks in what nodes can lend, by weight. They claim nothing and reserve nothing.
 */
final class LendingPasses {
  private final Cluster cluster;
  private final Journal journal;
  private final NodeChooser chooser;

  LendingPasses(Cluster cluster, Journal journal) {
    this.cluster = cluster;
    this.journal = journal;
    this.chooser = new NodeChooser(cluster.nodes(Pool.LENT), cluster.jobs().gpuDemand());
  }

  /** A new estimate is no event, so it must call for a pass by itself. */
  boolean isDue(Backlog backlog) {
    return !backlog.lines().isEmpty() && cluster.changes().hasGainedRoom(Pool.LENT);
  }

  void run(Backlog backlog, Runnable absorbChanges) {
    for (Line line = backlog.next(); line != null; line = backlog.next()) {
      Job job = line.first();
      List<Node> nodes = backlog.findRoom(line, chooser);
      if (nodes.isEmpty()) {

        backlog.park(line);
      } else {
        journal.pencil(job, job.nextReady(0), nodes);
        absorbChanges.run();
      }
    }
    backlog.unparkAll();
  }
}
