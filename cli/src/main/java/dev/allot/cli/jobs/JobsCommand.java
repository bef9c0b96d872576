package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Listing;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot jobs}. */
@Command(
    name = "jobs",
    description = "List jobs.",
    footer = {"", "Example:", "  allot jobs --state pending,running --queue research"})
public final class JobsCommand implements Runnable {
  @Option(
      names = "--state",
      paramLabel = "STATES",
      description = "Any of pending, running, succeeded, failed and cancelled, with commas.")
  private @Nullable String states;

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Only in or below this queue.")
  private @Nullable String queue;

  @Option(names = "--user", paramLabel = "USER", description = "Only this user's.")
  private @Nullable String user;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Only with this in the name or command.")
  private @Nullable String search;

  @Mixin private final Listing listing = new Listing();

  @Override
  public void run() {
    Client client = Connection.open();
    listing.print(
        Query.NONE
            .with("state", states)
            .with("queue", queue)
            .with("user", user)
            .with("search", search),
        query -> {
          JobPage page = client.jobs(query);
          return new Listing.Page<>(page.jobs(), page.next());
        },
        JobsCommand::table);
  }

  public static Table table(List<JobStatus> jobs) {
    Table table =
        new Table("JOB", "NAME", "QUEUE", "STATE", "TASKS", "EACH", "SUBMITTED", "RUNTIME");
    for (JobStatus job : jobs) {
      table.row(
          job.id(),
          job.name(),
          job.queue(),
          JobWords.state(job),
          JobWords.tasks(job),
          Words.amounts(job.resources()),
          Words.ago(job.submittedAt()),
          JobWords.runtime(job.startedAt(), job.endedAt()));
    }
    return table;
  }
}
