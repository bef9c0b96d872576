package dev.allot.agent.supervisor;

import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a supervisor tells its agent. */
public sealed interface Report {
  /** The first report on a connection. Its encoding is the same in every version. */
  record Greeting(int version, boolean hasAnotherAgent) implements Report {}

  /** The attempts are those not yet forgotten. */
  record Snapshot(Membership membership, List<AttemptId> attempts, Tally tally, Isolation isolation)
      implements Report {}

  /** Said of a running attempt at its launch, at each change, and to each new server. */
  record Health(AttemptId attempt, boolean healthy) implements Report {}

  record PortsAssigned(AttemptId attempt, Map<String, Integer> ports) implements Report {}

  record PortChosen(AttemptId attempt, int port) implements Report {}

  record Checkpointed(AttemptId attempt, long savedAt) implements Report {}

  record Ended(AttemptId attempt, Exit exit, @Nullable Usage usage) implements Report {}

  record Measured(AttemptId attempt, Usage usage) implements Report {}

  record Lendable(Resources total) implements Report {}

  /** {@code growing} is whether the attempt may still write to its log. */
  record LogReady(long request, AttemptId attempt, long cursor, boolean growing)
      implements Report {}

  record TerminalAnswered(long request, TerminalAnswer answer) implements Report {}

  /** Launches keep failing by the node's own fault. */
  record Unfit(String reason) implements Report {}

  /** Something that the node's operator should know. */
  record Warning(String text) implements Report {}
}
