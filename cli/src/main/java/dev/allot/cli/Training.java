package dev.allot.cli;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.api.client.Endpoint;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.serve.LocalCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/**
 * The run from which the launcher makes its ahead-of-time caches: everyday commands, against an
 * {@code up} of its own that is being recorded too.
 */
public final class Training {
  private static final List<String> COMMANDS =
      List.of(
          "run --cpu 1 --memory 1Mi --time-limit 1m -- echo",
          "submit --dry-run -- true",
          "submit -- true",
          "wait 2",
          "status",
          "status 1",
          "status 1 --json",
          "jobs",
          "jobs --json",
          "logs 1",
          "why 1",
          "cancel 1",
          "queues",
          "nodes",
          "events",
          "preemptions");

  private Training() {}

  /**
   * Takes the process id and the data directory of that {@code up}, and stops it so that the caches
   * are made side by side.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    ProcessHandle server = ProcessHandle.of(Long.parseLong(arguments[0])).orElseThrow();
    while (server.isAlive() && Allot.execute("nodes") != 0) {
      Thread.sleep(Duration.ofMillis(100));
    }
    COMMANDS.forEach(command -> Allot.execute(command.split(" ", -1)));
    scrapeMetrics();
    server.destroy();
    awaitSupervisor(Path.of(arguments[1]));
    System.exit(0);
  }

  /** It makes its cache as it exits, and is no child of the script that waits for the others. */
  private static void awaitSupervisor(Path data) throws IOException {
    Path lock = new DataDirectory(LocalCluster.agentData(data)).lock();
    try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.WRITE)) {
      channel.lock();
    }
  }

  private static void scrapeMetrics() throws IOException {
    Endpoint server = Connection.endpoint().get();
    for (String path : List.of("/metrics", "/metrics/snapshot", "/vars", "/jmx")) {
      URLConnection scrape = server.url().resolve(path).toURL().openConnection();
      scrape.setRequestProperty("Authorization", "Bearer " + server.token());
      try (InputStream reply = scrape.getInputStream()) {
        reply.transferTo(OutputStream.nullOutputStream());
      }
    }
  }
}
