package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.format.Value;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.Millis;
import dev.allot.core.job.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot wait}. */
@Command(
    name = "wait",
    description = "Wait for jobs to end. Exits with 0 if all of them succeeded.",
    footer = {
      "",
      "Example:",
      "  allot wait --timeout 1h $(allot submit --count 100 -- ./simulate)"
    })
public final class WaitCommand implements Callable<Integer> {
  @Parameters(paramLabel = "JOB", arity = "1..*", description = "Jobs' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Give up after this long; the jobs go on.")
  private String timeout = "never";

  @Option(names = "--json", description = "Print each job's final status as a line of JSON.")
  private boolean json;

  @Override
  public Integer call() throws InterruptedException {
    long patience = Value.of("--timeout", timeout).durationOrNever();
    Client client = Connection.open();
    List<JobStatus> jobs = ids.stream().map(id -> client.job(JobWords.id(id))).toList();
    FutureTask<Boolean> waiting = new FutureTask<>(() -> awaitAll(client, jobs));
    Thread.ofPlatform().daemon().start(waiting);
    try {
      boolean over = jobs.stream().allMatch(JobStatus::finished);
      return waiting.get(over ? Millis.NEVER : patience, TimeUnit.MILLISECONDS)
          ? 0
          : Failure.FAILED;
    } catch (TimeoutException e) {
      ProgressBar.clear();
      throw Failure.failed("still not over after " + Millis.format(patience));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private boolean awaitAll(Client client, List<JobStatus> jobs) {
    boolean succeeded = true;
    for (JobStatus job : jobs) {
      JobStatus ended = job.finished() ? job : client.awaitEnd(job.id(), ProgressBar::draw);
      ProgressBar.clear();
      Terminal.show(json, ended, _ -> List.of(JobWords.ending(ended)));
      succeeded &= ended.state() == JobState.SUCCEEDED;
    }
    return succeeded;
  }
}
