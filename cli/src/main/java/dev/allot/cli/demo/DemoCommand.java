package dev.allot.cli.demo;

import dev.allot.agent.AgentConfig;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.serve.LocalCluster;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Terminal;
import dev.allot.server.ServerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code allot demo}. */
@Command(
    name = "demo",
    description = "Watch one team take its guarantee back from another, on real processes.",
    footer = {"", "It uses a temporary directory and a free port, and leaves nothing behind."})
public final class DemoCommand implements Callable<Integer> {
  /** Below that of any {@code up}, so that the user's commands keep going to theirs. */
  private static final long PRECEDENCE = 0;

  @Option(names = "--keep", description = "Leave the server up afterwards, until Ctrl-C.")
  private boolean keep;

  @Override
  public Integer call() throws IOException, InterruptedException {
    CompletableFuture<Void> stop = Signals.stopRequest();
    Path data = Files.createTempDirectory("allot-demo-");
    ServerConfig config = ServerConfig.of(data, 0).withQueues(Story.queues());
    try (LocalCluster cluster =
        LocalCluster.start(
            config, new AgentConfig(LocalCluster.agentData(config.data()), Story.NODE, null))) {
      cluster.join();
      Client client = cluster.server().client();
      try {
        if (!tell(new Story(client), stop)) {
          return Failure.INTERRUPTED;
        }
        if (keep) {
          cluster.server().announce(PRECEDENCE);
          Terminal.print(
              List.of(
                  "",
                  "The web page: " + cluster.server().signInLink(),
                  "The server stays up at "
                      + cluster.server().url()
                      + " until Ctrl-C. In another terminal:",
                  "  export ALLOT_URL=" + cluster.server().url(),
                  "  allot queues"));
          cluster.server().serveUntil(stop);
        }
      } finally {
        cancelEverything(client);
      }
    } finally {
      delete(data);
    }
    if (!keep) {
      Terminal.print(
          List.of("", "Now with your own jobs: 'allot up', then 'allot run -- hostname'."));
    }
    return 0;
  }

  /** Returns false if the user stopped it. */
  private static boolean tell(Story story, CompletableFuture<Void> stop) {
    CompletableFuture<Void> told =
        CompletableFuture.runAsync(story, Thread.ofPlatform().daemon()::start);
    try {
      CompletableFuture.anyOf(told, stop).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      story.silence();
    }
    return told.isDone();
  }

  private static void cancelEverything(Client client) {
    Query unfinished = Query.NONE.with("state", "pending,running");
    List<JobStatus> jobs;
    do {
      jobs = client.jobs(unfinished).jobs();
      jobs.forEach(job -> client.cancel(job.id()));
      jobs.forEach(job -> client.awaitEnd(job.id(), _ -> {}));
    } while (!jobs.isEmpty());
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
