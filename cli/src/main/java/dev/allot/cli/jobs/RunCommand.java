package dev.allot.cli.jobs;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.client.RemoteTerminal;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Keyboard;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.job.JobState;
import java.net.HttpURLConnection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot run}. */
@Command(
    name = "run",
    customSynopsis = "allot run [OPTIONS] -- COMMAND...",
    description = "Run a job, show its output, and exit with its code.",
    footer = {
      "",
      "Tasks get your directory and environment, less Allot's token, and no standard input",
      "unless you pass --pty.",
      "Ctrl-C cancels the job; a second one leaves without waiting for it to stop.",
      "",
      "Examples:",
      "  allot run --cpu 8 -- make -j8",
      "  allot run --gpu 1 --pty -- bash",
      "  allot run --count 4 --gang --label -- sh -c 'echo $RANK of $WORLD_SIZE'"
    })
public final class RunCommand implements Callable<Integer> {
  @Mixin private final JobOptions options = new JobOptions();

  @Option(names = "--label", description = "Start each line with its task's index.")
  private boolean label;

  @Option(
      names = "--pty",
      description = "Run one task on a terminal that is joined to yours. It is not queued again.")
  private boolean pty;

  private final AtomicBoolean interrupted = new AtomicBoolean();
  private final CompletableFuture<String> accepted = new CompletableFuture<>();

  @Override
  public Integer call() {
    if (pty) {
      options.setPty(Keyboard.pty());
    }
    Submission submission = Submission.prepare(options, /* attached= */ true);
    Client client = submission.client();
    Signals.onStop(() -> interrupt(client));
    String id = submission.send().id();
    accepted.complete(id);
    boolean interactive = submission.job().launch().interactive() != null;
    Narrator narrator = Narrator.start(client, id, interactive);
    try (OutputPrinter printer = new OutputPrinter(submission.job().spec().count() > 1, label)) {
      if (interactive) {
        converse(client, id);
      } else {
        client.followOutput(id, Query.NONE, printer);
      }
    } catch (Failure unwritable) {
      client.cancel(id);
      throw unwritable;
    }
    JobStatus job = client.awaitEnd(id, _ -> {});
    narrator.finish(job);
    return exitCode(job);
  }

  /** The job's status has the exit code, and says why if the task never got its terminal. */
  private static void converse(Client client, String id) {
    if (client.awaitStart(id).startedAt() != null) {
      try {
        new Conversation(RemoteTerminal.ofJob(client, id), true, () -> client.cancel(id)).hold();
      } catch (ApiException e) {
        if (e.problem().status() != HttpURLConnection.HTTP_GONE) {
          throw e;
        }
      }
    }
  }

  /** The first signal may come before the job has an id, and then waits for it. */
  private void interrupt(Client client) {
    if (interrupted.getAndSet(true)) {
      Terminal.note("not waiting; 'allot jobs' shows whether the job has stopped");
      System.exit(Failure.INTERRUPTED);
    }
    String id = accepted.join();
    Terminal.note("cancelling job " + id + "; Ctrl-C again leaves without waiting");
    try {
      client.patiently(() -> client.cancel(id));
    } catch (ApiException | UnreachableException | Failure e) {
      Terminal.note("job " + id + " is not cancelled: " + e.getMessage());
      System.exit(Failure.FAILED);
    }
  }

  private int exitCode(JobStatus job) {
    if (job.state() == JobState.SUCCEEDED) {
      return 0;
    } else if (interrupted.get()) {
      return Failure.INTERRUPTED;
    }
    // A task that catches the signal at its time limit can exit with 0, and has still failed.
    Integer code = job.exitCode();
    return job.state() == JobState.FAILED && code != null && code != 0 ? code : Failure.FAILED;
  }
}
