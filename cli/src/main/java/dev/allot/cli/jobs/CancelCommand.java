package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot cancel}. */
@Command(
    name = "cancel",
    description = "Cancel jobs. Running tasks get their signal, and KILL after their grace.",
    footer = {"", "Example:", "  allot cancel --wait 12 13"})
public final class CancelCommand implements Runnable {
  @Parameters(paramLabel = "JOB", arity = "1..*", description = "Jobs' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--wait", description = "Return only when their tasks are gone.")
  private boolean await;

  @Option(names = "--json", description = "Print each job's status as a line of JSON.")
  private boolean json;

  @Override
  public void run() {
    Client client = Connection.open();
    // One mistyped id casts doubt on the whole list, so nothing is cancelled before all are found.
    ids.forEach(id -> client.job(JobWords.id(id)));
    for (JobStatus job : ids.stream().map(client::cancel).toList()) {
      JobStatus latest = await ? client.awaitEnd(job.id(), _ -> {}) : job;
      Terminal.show(json, latest, _ -> List.of(JobWords.ending(latest)));
    }
  }
}
