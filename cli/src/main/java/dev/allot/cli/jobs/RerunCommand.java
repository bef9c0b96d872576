package dev.allot.cli.jobs;

import dev.allot.api.wire.JobAccepted;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot rerun}. */
@Command(
    name = "rerun",
    description = "Run a job's unsuccessful tasks again, and print the new job's id.",
    footer = {
      "",
      "Tasks keep their numbers, directory and environment. A gang runs whole.",
      "",
      "Example:",
      "  allot wait $(allot rerun 12)"
    })
public final class RerunCommand implements Runnable {
  @Parameters(paramLabel = "JOB", description = "The id of a job that failed or was cancelled.")
  private String id = "";

  @Option(names = "--json", description = "Print the id and any warnings as JSON.")
  private boolean json;

  @Override
  public void run() {
    JobAccepted accepted = Connection.open().rerun(JobWords.id(id));
    Terminal.warn(accepted.warnings());
    Terminal.show(json, accepted, _ -> List.of(accepted.id()));
  }
}
