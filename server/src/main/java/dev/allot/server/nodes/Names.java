package dev.allot.server.nodes;

import dev.allot.api.agent.ToServer;
import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import dev.allot.server.access.Caller;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which agent each node's name belongs to, as committed, and who may take one. */
final class Names {
  private final Map<String, Binding> bindings;

  Names(Map<String, Binding> stored) {
    bindings = new HashMap<>(stored);
  }

  @Nullable Binding of(String node) {
    return bindings.get(node);
  }

  void bind(String node, Binding binding) {
    bindings.put(node, binding);
  }

  void free(String node) {
    bindings.remove(node);
  }

  /** A gang may outlive the node of a member that has finished. */
  String addressOf(String node) {
    Binding binding = bindings.get(node);
    return binding == null ? node : binding.address();
  }

  Caller.Claim claimOf(Member<?> member) {
    Binding bound = bindings.get(member.node);
    if (bound == null) {
      return Caller.Claim.NEW;
    }
    return bound.isSameAgent(member.binding) ? Caller.Claim.OWN : Caller.Claim.ANOTHERS;
  }

  /** Why an agent may not have the name in its hello. {@code holder} is connected under it. */
  Optional<String> refusal(
      Scheduler scheduler, Member<?> member, ToServer.Hello hello, @Nullable Member<?> holder) {
    String node = member.node;
    Caller.Claim claim = claimOf(member);
    if (holder != null && !holder.binding.isSameAgent(member.binding)) {
      return Optional.of(
          "another agent is connected as node '" + node + "'; give this one another name");
    } else if (claim == Caller.Claim.ANOTHERS && !scheduler.attemptsOn(node).isEmpty()) {
      return Optional.of(
          ("node '%1$s' has unfinished tasks that this agent has no record of; start it with the"
                  + " node's earlier data directory, give it another name, or if those tasks are"
                  + " dead run 'allot node remove %1$s'")
              .formatted(node));
    }
    for (AttemptId attempt : hello.attempts()) {
      String other = scheduler.nodeOf(attempt).orElse(node);
      Binding its = other.equals(node) ? null : bindings.get(other);
      if (its != null && its.isSameAgent(member.binding)) {
        return Optional.of(
            "this agent still has tasks as node '" + other + "'; keep that name until they end");
      }
    }
    return member.link.refusalToJoin(node, claim);
  }
}
