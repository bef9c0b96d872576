package dev.allot.cli.services;

import dev.allot.api.client.Services;
import dev.allot.api.format.Value;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.jobs.JobWords;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.job.JobSpec;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot scale}. */
@Command(
    name = "scale",
    description = "Change how many tasks a service has. The highest-numbered ones go first.",
    footer = {"", "Example:", "  allot scale 12 5"})
public final class ScaleCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "JOB", description = "A service's id.")
  private String id = "";

  @Parameters(index = "1", paramLabel = "N", description = "Its new count, which may be 0.")
  private String count = "";

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    String job = JobWords.id(id);
    int wanted = Value.of("count", count).integer(0, JobSpec.MAX_COUNT);
    Terminal.show(
        json,
        new Services(Connection.open()).scale(job, wanted),
        done ->
            List.of(
                "job %s: scaled from %d to %d"
                    .formatted(done.id(), done.previous(), done.count())));
  }
}
