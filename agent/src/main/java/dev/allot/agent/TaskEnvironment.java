package dev.allot.agent;

import dev.allot.agent.linux.Account;
import dev.allot.agent.supervisor.Marker;
import dev.allot.agent.supervisor.Terms;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.service.Serving;
import dev.allot.core.job.AttemptId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The variables that a task starts with. None comes from the agent's own environment. */
final class TaskEnvironment {
  /** Linux refuses to start a program with any longer variable. */
  private static final int LONGEST_VALUE = 128_000;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
          "HOME", System.getProperty("user.home"),
          "USER", System.getProperty("user.name"),
          "LOGNAME", System.getProperty("user.name"));

  private TaskEnvironment() {}

  /** Entries of the form NAME=VALUE. */
  static List<String> of(ToAgent.Run run, String node, Terms terms, String gpus) {
    AttemptId attempt = run.attempt();
    Map<String, String> variables = new HashMap<>();
    Account account = terms.account();
    // An image has defaults of its own.
    boolean onNode = run.launch().image() == null;
    if (onNode) {
      variables.putAll(DEFAULTS);
    }
    if (run.launch().interactive() != null) {
      variables.put("TERM", "xterm");
    }
    if (onNode && account != null) {
      variables.putAll(
          Map.of("HOME", account.home(), "USER", account.name(), "LOGNAME", account.name()));
    }
    variables.putAll(run.launch().environment());
    // A job submitted from within a task comes with that task's values.
    variables
        .keySet()
        .removeIf(
            name ->
                name.equals(Marker.NAME)
                    || name.equals(Marker.TERMINAL)
                    || name.startsWith("ALLOT_GANG_")
                    || name.startsWith(Serving.VARIABLE_PREFIX));
    variables.put("PWD", directory(run, terms));
    variables.put("ALLOT_JOB_ID", Long.toString(attempt.job()));
    variables.put("ALLOT_JOB_NAME", run.jobName());
    variables.put("ALLOT_QUEUE", run.queue());
    variables.put("ALLOT_TASK_INDEX", Integer.toString(attempt.task()));
    variables.put("ALLOT_TASK_COUNT", Integer.toString(run.count()));
    variables.put("ALLOT_ATTEMPT", Integer.toString(attempt.attempt()));
    variables.put("ALLOT_NODE", node);
    variables.put(Gpus.VISIBLE, gpus);
    variables.put("ALLOT_CHECKPOINT_FILE", terms.workspace().checkpoint(attempt).toString());
    ToAgent.Gang gang = run.gang();
    if (gang != null) {
      addGang(variables, gang, attempt.task());
    }
    List<String> entries = new ArrayList<>();
    variables.forEach((name, value) -> entries.add(name + "=" + value));
    return entries;
  }

  static String directory(ToAgent.Run run, Terms terms) {
    return Objects.requireNonNullElse(
        run.launch().directory(), terms.workspace().scratch(run.attempt()).toString());
  }

  private static void addGang(Map<String, String> variables, ToAgent.Gang gang, int rank) {
    List<String> nodes = gang.nodes();
    String node = nodes.get(rank);
    variables.put("ALLOT_GANG_RANK", Integer.toString(rank));
    variables.put("ALLOT_GANG_SIZE", Integer.toString(nodes.size()));
    String addresses = String.join(",", gang.addresses());
    if (addresses.length() <= LONGEST_VALUE) {
      variables.put("ALLOT_GANG_ADDRESSES", addresses);
    }
    variables.put("RANK", Integer.toString(rank));
    variables.put("WORLD_SIZE", Integer.toString(nodes.size()));
    variables.put(
        "LOCAL_RANK", Integer.toString(Collections.frequency(nodes.subList(0, rank), node)));
    variables.put("LOCAL_WORLD_SIZE", Integer.toString(Collections.frequency(nodes, node)));
    variables.put("MASTER_ADDR", gang.addresses().getFirst());
    // For task 0 the supervisor adds the port that it chooses.
    variables.compute("MASTER_PORT", (_, _) -> Objects.toString(gang.masterPort(), null));
  }
}
