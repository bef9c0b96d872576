package dev.allot.cli.jobs;

import static dev.allot.core.text.Words.count;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.MeasuredUse;
import dev.allot.api.wire.NodeList;
import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueueStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.job.JobKind;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot status}. */
@Command(
    name = "status",
    description = "Show one job and its attempts, or the cluster at a glance.",
    footer = {"", "Examples:", "  allot status", "  allot status 12 --outcome failed,preempted"})
public final class StatusCommand implements Runnable {
  private static final int MOST_ATTEMPTS = 50;

  @Parameters(paramLabel = "JOB", arity = "0..1", description = "A job's id.")
  private @Nullable String id;

  @Option(names = "--task", paramLabel = "INDEX", description = "List only this task's attempts.")
  private @Nullable Integer task;

  @Option(
      names = "--outcome",
      paramLabel = "OUTCOMES",
      description =
          "List only attempts that ended as finished, failed, preempted, cancelled or lost.")
  private @Nullable String outcomes;

  @Option(names = "--json", description = "Print JSON, without the attempts.")
  private boolean json;

  @Override
  public void run() {
    Client client = Connection.open();
    if (id == null) {
      Terminal.show(json, client.queues(), queues -> cluster(queues, client.nodeTotals()));
      return;
    }
    Query filter =
        Query.NONE.with("task", task).with("outcome", outcomes).with("limit", MOST_ATTEMPTS);
    Terminal.show(
        json, client.job(JobWords.id(id)), job -> job(job, client.attempts(job.id(), filter)));
  }

  private static List<String> cluster(QueueList queues, NodeList nodes) {
    QueueStatus all = queues.queues().getFirst();
    return new Table()
        .row("Nodes", states(nodes))
        .row("In use", Words.usedOf(all.running().resources(), queues.capacity()))
        .row("Lent", Words.amounts(all.revocableRunning().resources()))
        .row("Jobs", all.runningJobs() + " running, " + all.pendingJobs() + " pending")
        .row("Tasks", all.tasksRunning() + " running, " + all.tasksPending() + " pending")
        .row(
            "Preempted",
            count(all.preempted(), "task")
                + " so far, "
                + all.underNotice().tasks()
                + " under notice")
        .lines();
  }

  /** Such as {@code 3 ready, 1 lost}. */
  private static String states(NodeList nodes) {
    Map<NodeStatus.State, Integer> counts = new EnumMap<>(NodeStatus.State.class);
    nodes.nodes().forEach(node -> counts.merge(node.state(), 1, Integer::sum));
    StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
    counts.forEach((state, count) -> text.add(count + " " + Words.of(state)));
    return text.toString();
  }

  private static List<String> job(JobStatus job, AttemptPage attempts) {
    Table fields =
        new Table()
            .row("Job", job.id() + " (" + job.name() + ")")
            .row("State", JobWords.state(job) + JobWords.cause(job))
            .row("Tasks", Words.tasks(job.tasks()) + (job.gang() ? ", as a gang" : ""))
            .row(
                "Queue",
                job.queue() + " (" + Words.of(job.tier()) + ", priority " + job.priority() + ")")
            .row("Command", job.command().isEmpty() ? "(private)" : Words.command(job.command()))
            .row("Each task", Words.amounts(job.resources()))
            .row("Submitted", Words.time(job.submittedAt()) + " by " + job.user());
    if (job.kind() == JobKind.SERVICE) {
      fields.row("Service", job.healthy() + " of " + job.count() + " healthy");
    }
    if (!job.after().isEmpty()) {
      fields.row(
          "After",
          job.after().stream()
              .map(after -> after.job() + " (" + Words.of(after.on()) + ")")
              .collect(Collectors.joining(", ")));
    }
    if (job.maxRunning() != null) {
      fields.row("Max running", job.maxRunning());
    }
    if (job.timeLimit() != null) {
      fields.row("Time limit", Words.duration(job.timeLimit()));
    }
    if (job.endedAt() != null) {
      fields.row("Ended", Words.time(job.endedAt()));
    }
    List<String> lines = new ArrayList<>(fields.lines());
    if (!attempts.attempts().isEmpty()) {
      lines.add("");
      lines.addAll(table(attempts.attempts(), job.resources()).lines());
    }
    if (attempts.next() != null) {
      lines.add("... and more; --task and --outcome narrow the list");
    }
    return lines;
  }

  private static Table table(List<AttemptStatus> attempts, Resources asked) {
    Table table =
        new Table(
            "TASK",
            "ATTEMPT",
            "NODE",
            "STARTED",
            "RUNTIME",
            "MEAN CPU",
            "PEAK MEMORY",
            "STATE",
            "EXIT",
            "");
    for (AttemptStatus attempt : attempts) {
      String live =
          attempt.stopCause() == null
              ? "running"
              : "stopping (" + Words.of(attempt.stopCause()) + ")";
      MeasuredUse use = attempt.measured();
      table.row(
          attempt.task(),
          attempt.attempt(),
          attempt.node(),
          Words.ago(attempt.startedAt()),
          JobWords.runtime(attempt.startedAt(), attempt.endedAt()),
          use == null ? null : against(Resources.CPU, use.mean(), asked),
          use == null ? null : against(Resources.MEMORY, use.peak(), asked),
          attempt.outcome() == null ? live : attempt.outcome(),
          attempt.exitCode(),
          attempt.detail() == null ? "" : attempt.detail());
    }
    return table;
  }

  /** For example {@code 310Mi of 1Gi}. */
  private static String against(String resource, Resources measured, Resources asked) {
    String used = Units.format(resource, measured.get(resource));
    return asked.get(resource) == 0
        ? used
        : used + " of " + Units.format(resource, asked.get(resource));
  }
}
