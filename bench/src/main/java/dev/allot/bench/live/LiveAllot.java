package dev.allot.bench.live;

import static dev.allot.bench.Checks.await;
import static dev.allot.bench.Checks.check;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.QueueStatus;
import dev.allot.bench.process.Daemon;
import dev.allot.bench.process.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real {@code ./allot up} or {@code ./allot server}, with its data below {@code home}. */
public final class LiveAllot implements AutoCloseable {
  private final Shell shell;
  private final Daemon daemon;
  private final Path data;
  private final Endpoint endpoint;
  private final Client client;

  public LiveAllot(Path home, String command, String... options) {
    data = home.resolve("data");
    shell = new Shell(List.of(), Map.of("XDG_STATE_HOME", home.toString()));
    List<String> words =
        new ArrayList<>(List.of("./allot", command, "--port", "0", "--data", data.toString()));
    words.addAll(List.of(options));
    daemon = new Daemon(shell, home.resolve("allot.log"), words);
    URI url = URI.create(daemon.awaitOutput("(?<=up at )http://[\\d.:]+(?=\\s)"));
    try {
      endpoint = new Endpoint(url, Files.readString(data.resolve("admin.token")).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    client = new Client(() -> endpoint, outage -> check(false, outage));
  }

  /** In it, {@code ./allot} finds this server. */
  public Shell shell() {
    return shell;
  }

  public Daemon daemon() {
    return daemon;
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public Client client() {
    return client;
  }

  public QueueStatus cluster() {
    return client.queues().queues().getFirst();
  }

  /** Takes a job file as a tree, and returns the job's id. */
  public String submit(Map<String, ?> job) {
    try (Connection connection = new Connection(endpoint)) {
      return connection.submit(Json.text(job));
    }
  }

  public void awaitSuccess(String job) {
    JobStatus status = client.awaitEnd(job, _ -> {});
    check(status.tasks().succeeded() == status.count(), "a job ended as " + status);
  }

  public void awaitRunning(String job, long tasks) {
    await("job " + job + " to run", () -> client.job(job).tasks().running() == tasks);
  }

  public void cancel(String job) {
    client.cancel(job);
    client.awaitEnd(job, _ -> {});
  }

  /** Deleting the agent's directory also ends any task that is left. */
  @Override
  public void close() {
    daemon.close();
    Shell.delete(data);
  }
}
