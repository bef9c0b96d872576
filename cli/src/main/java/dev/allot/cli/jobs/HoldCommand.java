package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot hold} and {@code allot release}. */
public abstract sealed class HoldCommand implements Runnable {
  /** {@code allot hold}. */
  @Command(
      name = "hold",
      description = "Keep jobs' waiting tasks from starting. Running ones go on.",
      footer = {"", "Example:", "  allot hold 12 13"})
  public static final class Hold extends HoldCommand {}

  /** {@code allot release}. */
  @Command(
      name = "release",
      description = "Let jobs that are on hold start.",
      footer = {"", "Example:", "  allot release 12 13"})
  public static final class Release extends HoldCommand {}

  @Parameters(paramLabel = "JOB", arity = "1..*", description = "Jobs' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--json", description = "Print each job's status as a line of JSON.")
  private boolean json;

  @Override
  public void run() {
    boolean hold = this instanceof Hold;
    Client client = Connection.open();
    // One mistyped id casts doubt on the whole list, so nothing is changed before all are found.
    ids.forEach(id -> client.job(JobWords.id(id)));
    for (String id : ids) {
      Terminal.show(
          json,
          client.setHold(id, hold),
          job -> List.of("job " + job.id() + (hold ? " is on hold" : " is released")));
    }
  }
}
