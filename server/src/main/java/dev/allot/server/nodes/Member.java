package dev.allot.server.nodes;

import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An agent whose hello was accepted. While it has strays, which are attempts that the scheduler no
 * longer counts on its node, their room is not free: it stays unreachable, and launches nothing.
 */
final class Member<L extends Link> {
  final String node;
  final L link;
  final Binding binding;

  /** What its hello listed. */
  final List<AttemptId> present;

  final Set<AttemptId> strays = new HashSet<>();

  /** Whether a turn has been committed in which it had no strays. */
  boolean mayLaunch;

  Member(String node, L link, Binding binding, List<AttemptId> present) {
    this.node = node;
    this.link = link;
    this.binding = binding;
    this.present = present;
  }

  boolean has(Scheduler scheduler, AttemptId attempt) {
    return scheduler.nodeOf(attempt).filter(node::equals).isPresent();
  }

  /** Gives the scheduler what it does not store. */
  void show(Scheduler scheduler) {
    scheduler.setReachable(node, strays.isEmpty());
    if (strays.isEmpty()) {
      scheduler.setLendable(node, link.lendable());
    }
  }
}
