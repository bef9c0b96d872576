package dev.allot.agent.supervisor;

import dev.allot.api.service.Serving;
import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an agent asks of its supervisor. */
public sealed interface Request {
  /** Answered by {@link Report.Snapshot}. */
  record Describe() implements Request {}

  /**
   * The first request of each agent. It holds until the next, also while there is no agent.
   *
   * @param agent the agent's pid
   * @param cgroups whether to use them where they can be had
   */
  record Configure(
      long agent, Resources size, boolean cgroups, Thresholds thresholds, PortRange ports)
      implements Request {}

  /** A server has welcomed the node, and is to be told everything again. */
  record Joined(String cluster, long epoch) implements Request {}

  /**
   * Launches an attempt unless that was done before.
   *
   * @param environment entries of the form NAME=VALUE
   * @param directory absolute, or empty for a scratch directory
   * @param output a file, or empty for the log
   * @param choosePort whether to add a free MASTER_PORT to the environment
   * @param graceMillis what it gets if it fails its health check
   */
  record Start(
      AttemptId attempt,
      Map<String, Long> resources,
      Terms terms,
      List<String> command,
      List<String> environment,
      String directory,
      String output,
      int signal,
      boolean attached,
      boolean choosePort,
      @Nullable ContainerPlan container,
      @Nullable Interactive interactive,
      Serving serving,
      long graceMillis)
      implements Request {
    @Override
    public String toString() {
      return "Start[" + attempt + "]";
    }
  }

  /** Answered by {@link Report.TerminalAnswered}. */
  record CallTerminal(long request, AttemptId attempt, String name, TerminalCall call)
      implements Request {}

  record Stop(AttemptId attempt, long graceMillis) implements Request {}

  /** The server has committed the attempt's exit. */
  record Forget(AttemptId attempt) implements Request {}

  /** Answered by {@link Report.LogReady} once the log is past the cursor, or the wait is over. */
  record AwaitLog(long request, AttemptId attempt, long cursor, long waitMillis)
      implements Request {}
}
