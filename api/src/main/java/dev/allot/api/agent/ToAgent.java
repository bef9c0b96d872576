package dev.allot.api.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message from the server. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ToAgent.Welcome.class, name = "welcome"),
  @JsonSubTypes.Type(value = ToAgent.Refused.class, name = "refused"),
  @JsonSubTypes.Type(value = ToAgent.Removed.class, name = "removed"),
  @JsonSubTypes.Type(value = ToAgent.Run.class, name = "run"),
  @JsonSubTypes.Type(value = ToAgent.Stop.class, name = "stop"),
  @JsonSubTypes.Type(value = ToAgent.Acknowledged.class, name = "acknowledged"),
  @JsonSubTypes.Type(value = ToAgent.Apply.class, name = "apply"),
  @JsonSubTypes.Type(value = ToAgent.Reconcile.class, name = "reconcile"),
  @JsonSubTypes.Type(value = ToAgent.StatusAcknowledged.class, name = "status_acknowledged"),
  @JsonSubTypes.Type(value = ToAgent.ReadLog.class, name = "read_log"),
  @JsonSubTypes.Type(value = ToAgent.CallTerminal.class, name = "call_terminal"),
  @JsonSubTypes.Type(value = ToAgent.Heartbeat.class, name = "heartbeat")
})
public sealed interface ToAgent {
  /**
   * The node has joined.
   *
   * @param cluster random, and as old as the store; attempt ids are unique only within it
   * @param epoch never falls within a cluster; an agent hangs up on one below the highest it saw
   */
  record Welcome(String cluster, long epoch, long heartbeatMillis) implements ToAgent {}

  /**
   * The node may not join.
   *
   * @param reason shown to its operator
   * @param replaced those attempts of the hello that the cluster has given up. They are to be
   *     killed, unless the epoch is stale
   */
  record Refused(String reason, long epoch, List<AttemptId> replaced) implements ToAgent {
    public Refused(String reason) {
      this(reason, 0, List.of());
    }
  }

  /** An operator has removed the node. Its agent does not dial again until it is restarted. */
  record Removed() implements ToAgent {}

  /**
   * The attempt should have been launched, once.
   *
   * @param count how many tasks the job has
   * @param service whether it is a service's, whose health is to be reported
   * @param graceMillis what it gets if its node stops it for failing its health check
   */
  record Run(
      AttemptId attempt,
      String jobName,
      String queue,
      int count,
      boolean service,
      long graceMillis,
      Grant grant,
      Launch launch,
      @Nullable Gang gang,
      List<Mount> mounts)
      implements ToAgent {}

  /**
   * A persistent disk that a task is to find in its directory.
   *
   * @param path relative, and without {@code ..}
   */
  record Mount(String provider, String disk, String path) {}

  /**
   * What an attempt was given, and for whom.
   *
   * @param user the job's submitter, whose account it runs as
   * @param root whether that account may have uid 0
   * @param gpus its devices, numbered from 0 among those that the node offers
   */
  record Grant(
      String user, boolean root, Resources resources, boolean revocable, List<Integer> gpus) {}

  /**
   * Where a gang's members are.
   *
   * @param nodes the node of each member, by task
   * @param addresses the address of each member's node, by task
   * @param masterPort null for task 0, whose agent chooses it
   */
  record Gang(List<String> nodes, List<String> addresses, @Nullable Integer masterPort) {}

  /**
   * Signal the attempt, once, and kill it after what is left of its grace. A repeat can only bring
   * the kill forward.
   */
  record Stop(AttemptId attempt, long graceMillis) implements ToAgent {}

  /** The attempt's exit is committed. */
  record Acknowledged(AttemptId attempt) implements ToAgent {}

  /** A message for one of the node's storage providers. */
  sealed interface ForStorage extends ToAgent {
    String provider();
  }

  /**
   * Asks a provider for an operation. One whose id it knows is not applied again.
   *
   * @param version that of the last {@link ProviderState}
   */
  record Apply(String provider, String version, Operation operation) implements ForStorage {}

  /** Asks after operations that a provider did not list. It drops those that it does not know. */
  record Reconcile(String provider, List<String> operations) implements ForStorage {}

  /** An operation's status is committed, and the provider may forget the operation. */
  record StatusAcknowledged(String provider, String operation) implements ForStorage {}

  /**
   * Asks for one {@link ToServer.LogChunk}. A reader asks again when it has passed that one on, so
   * a slow reader fills no buffer.
   *
   * @param request echoed in the answer
   * @param cursor 0, or the {@code next} of an earlier chunk; it stays valid across restarts
   * @param follow whether to hold the answer back until there is output or the attempt ends, for at
   *     most {@link Protocol#LOG_WAIT_MILLIS}; this also waits for a {@code Run} still to come
   */
  record ReadLog(long request, AttemptId attempt, long cursor, boolean follow) implements ToAgent {}

  /** Asks for one {@link ToServer.TerminalAnswered}, which echoes {@code request}. */
  record CallTerminal(long request, AttemptId attempt, String name, TerminalCall call)
      implements ToAgent {}

  record Heartbeat() implements ToAgent {}
}
