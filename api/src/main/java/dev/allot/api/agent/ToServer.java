package dev.allot.api.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message from an agent. Times are milliseconds since 1970 on the agent's clock. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ToServer.Hello.class, name = "hello"),
  @JsonSubTypes.Type(value = ToServer.Unfit.class, name = "unfit"),
  @JsonSubTypes.Type(value = ToServer.Provider.class, name = "provider"),
  @JsonSubTypes.Type(value = ToServer.OperationEnded.class, name = "operation_ended"),
  @JsonSubTypes.Type(value = ToServer.Health.class, name = "health"),
  @JsonSubTypes.Type(value = ToServer.Ports.class, name = "ports"),
  @JsonSubTypes.Type(value = ToServer.MasterPort.class, name = "master_port"),
  @JsonSubTypes.Type(value = ToServer.Checkpointed.class, name = "checkpointed"),
  @JsonSubTypes.Type(value = ToServer.Exited.class, name = "exited"),
  @JsonSubTypes.Type(value = ToServer.Measured.class, name = "measured"),
  @JsonSubTypes.Type(value = ToServer.Lendable.class, name = "lendable"),
  @JsonSubTypes.Type(value = ToServer.LogChunk.class, name = "log_chunk"),
  @JsonSubTypes.Type(value = ToServer.TerminalAnswered.class, name = "terminal_answered"),
  @JsonSubTypes.Type(value = ToServer.Heartbeat.class, name = "heartbeat")
})
public sealed interface ToServer {
  /**
   * The first message of a connection.
   *
   * @param identity random, and as old as the agent's record of what it has launched
   * @param secret as old, and known only to the agent
   * @param cluster the cluster that first welcomed this agent, if any has
   * @param address where other nodes' tasks reach this one's
   * @param attempts those that are running, or whose exit is not yet acknowledged
   * @param fault why the node failed its last health check, if it did
   */
  record Hello(
      int version,
      NodeSpec node,
      Isolation isolation,
      String identity,
      String secret,
      @Nullable String cluster,
      String address,
      List<AttemptId> attempts,
      @Nullable String fault)
      implements ToServer {}

  /** The node should be given no tasks. It is said again whenever a check or a launch fails. */
  record Unfit(String reason) implements ToServer {}

  /** A storage provider as it is now. */
  record Provider(ProviderState state) implements ToServer {}

  /** It follows the state that shows the operation's result, and is repeated until acknowledged. */
  record OperationEnded(String provider, Operation.Status status) implements ToServer {}

  /** A report that the server stores. */
  sealed interface OfAttempt extends ToServer {
    AttemptId attempt();
  }

  /**
   * Whether a service's running attempt is fit to serve. It is said of other attempts only if the
   * hello lists them.
   */
  record Health(AttemptId attempt, boolean healthy) implements OfAttempt {}

  /** The named ports that a running attempt was given. It comes before its health. */
  record Ports(AttemptId attempt, Map<String, Integer> ports) implements OfAttempt {}

  /** The port that was given to a gang's task 0. */
  record MasterPort(AttemptId attempt, int port) implements OfAttempt {}

  /** An attempt saved its work. */
  record Checkpointed(AttemptId attempt, long savedAt) implements OfAttempt {}

  /**
   * An attempt's last process is gone, and its log is complete. {@code usage} is null if none was
   * measured.
   */
  record Exited(AttemptId attempt, Exit exit, @Nullable Usage usage) implements OfAttempt {}

  /** What a running attempt uses. It holds for this connection only. */
  record Measured(AttemptId attempt, Usage usage) implements ToServer {}

  /**
   * The CPU and memory that revocable tasks may have now, those that run included. It is none at
   * the start of a connection.
   */
  record Lendable(Resources total) implements ToServer {}

  /**
   * The one answer to a {@link ToAgent.ReadLog}, of at most {@link Protocol#MAX_LOG_CHUNK_BYTES}.
   *
   * @param next the cursor at which to read on
   */
  record LogChunk(long request, List<LogPiece> pieces, long next, LogState state)
      implements ToServer {}

  /** What follows a chunk. */
  enum LogState {
    /** More is there to be read now. */
    MORE,
    /** Nothing yet, but the attempt has not ended. */
    CAUGHT_UP,
    /** Nothing: the attempt has ended. */
    ENDED,
    /** The agent has no such log: it was cleaned up, or the attempt never came here. */
    GONE
  }

  /** The one answer to a {@link ToAgent.CallTerminal}. */
  record TerminalAnswered(long request, TerminalAnswer answer) implements ToServer {}

  record Heartbeat() implements ToServer {}
}
