package dev.allot.cli.nodes;

import static dev.allot.core.text.Words.count;

import dev.allot.api.client.Maintenance;
import dev.allot.api.format.Value;
import dev.allot.api.wire.MaintenanceRequest;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.jobs.JobWords;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot preempt}. */
@Command(
    name = "preempt",
    description = "Preempt a job's running tasks. They get their grace, and are queued again.",
    footer = {"", "Example:", "  allot preempt 12 --reason 'it floods the file server'"})
public final class PreemptCommand implements Runnable {
  @Parameters(paramLabel = "JOB", description = "A job's id.")
  private String id = "";

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Shown by 'allot why' and 'allot preemptions'.")
  private String reason = "";

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    String job = JobWords.id(id);
    String why = MaintenanceRequest.reason(Value.of("--reason", reason));
    Terminal.show(
        json,
        new Maintenance(Connection.open()).preempt(job, why),
        done -> List.of("job " + done.id() + ": notice given to " + count(done.tasks(), "task")));
  }
}
