package dev.allot.cli.jobs;

import dev.allot.cli.cluster.Reports;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot why}. */
@Command(
    name = "why",
    description = "Explain why a job waits, or why it was preempted.",
    footer = {"", "Example:", "  allot why 12"})
public final class WhyCommand implements Runnable {
  @Parameters(paramLabel = "JOB", description = "A job's id.")
  private String id = "";

  @Option(names = "--json", description = "Print JSON, with the numbers behind each sentence.")
  private boolean json;

  @Override
  public void run() {
    Terminal.show(json, Connection.open().why(JobWords.id(id)), Reports::why);
  }
}
