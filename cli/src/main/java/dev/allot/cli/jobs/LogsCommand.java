package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot logs}. */
@Command(
    name = "logs",
    description = "Show what a job's tasks wrote.",
    footer = {
      "",
      "Their standard output and standard error go to yours; 2>&1 joins them.",
      "",
      "Examples:",
      "  allot logs -f 12",
      "  allot logs 12 --task 3 --attempt 1"
    })
public final class LogsCommand implements Runnable {
  @Parameters(paramLabel = "JOB", description = "A job's id.")
  private String id = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job has ended.")
  private boolean follow;

  @Option(names = "--task", paramLabel = "INDEX", description = "Only this task, from 0.")
  private @Nullable Integer task;

  @Option(names = "--attempt", paramLabel = "N", description = "Only this attempt, from 1.")
  private @Nullable Integer attempt;

  @Option(names = "--label", description = "Start each line with its task's index.")
  private boolean label;

  @Override
  public void run() {
    Client client = Connection.open();
    JobStatus job = client.job(JobWords.id(id));
    if (job.startedAt() == null && !job.finished()) {
      Terminal.note("job " + id + " has not started; 'allot why " + id + "' says why");
    }
    Query query = Query.NONE.with("follow", follow).with("task", task).with("attempt", attempt);
    try (OutputPrinter printer = new OutputPrinter(job.count() > 1 && task == null, label)) {
      client.followOutput(id, query, printer);
    }
  }
}
