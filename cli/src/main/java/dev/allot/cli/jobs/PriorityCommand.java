package dev.allot.cli.jobs;

import dev.allot.api.format.Value;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot priority}. */
@Command(
    name = "priority",
    description = "Change the priority of a job that is waiting.",
    footer = {"", "Examples:", "  allot priority 12 5", "  allot priority 13 -1"})
public final class PriorityCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "JOB", description = "A job's id.")
  private String id = "";

  @Parameters(
      index = "1",
      paramLabel = "PRIORITY",
      description = "Higher wins, within one queue and tier.")
  private String priority = "";

  @Option(names = "--json", description = "Print the job's status as JSON.")
  private boolean json;

  @Override
  public void run() {
    String checked = JobWords.id(id);
    int wanted = Value.of("PRIORITY", priority).integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
    Terminal.show(
        json,
        Connection.open().setPriority(checked, wanted),
        job -> List.of("job " + job.id() + " has priority " + job.priority()));
  }
}
