package dev.allot.server.nodes;

import dev.allot.api.agent.ToAgent;
import dev.allot.core.resource.Resources;
import dev.allot.server.access.Caller;
import java.util.Optional;

/** A connection to an agent, as the {@link Fleet} uses it. No method waits. */
public interface Link {
  /** Queues a message for the next {@link #flush}. */
  void add(ToAgent message);

  void flush();

  /** Sends what is queued, then hangs up. */
  void close();

  boolean isClosing();

  /** Why the agent's token does not let it be this node, if it does not. */
  Optional<String> refusalToJoin(String node, Caller.Claim claim);

  /** What the agent last said that it can lend. */
  Resources lendable();
}
