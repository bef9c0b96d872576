package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.format.JobFile;
import dev.allot.api.wire.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code ./allot up} on a temporary directory. Closing it cancels its jobs and removes it. */
final class LocalAllot implements AutoCloseable {
  private static final String GREETING = "Allot is up at ";

  private final Path root = Files.createTempDirectory("allot-bench");
  private final List<String> jobs = new ArrayList<>();
  private final Process process;
  private final Client client;

  LocalAllot(String... options) throws IOException {
    Path data = root.resolve("data");
    ProcessBuilder up =
        new ProcessBuilder("./allot", "up", "--port", "0", "--data", data.toString());
    up.command().addAll(List.of(options));
    up.environment().put("XDG_STATE_HOME", root.toString());
    process = up.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String line = process.inputReader(UTF_8).readLine();
    if (line == null || !line.startsWith(GREETING)) {
      process.destroy();
      throw new IOException("allot up did not start");
    }
    URI url = URI.create(line.substring(GREETING.length()));
    Endpoint endpoint = new Endpoint(url, Files.readString(data.resolve("admin.token")).strip());
    client = new Client(() -> endpoint, System.err::println);
  }

  Client client() {
    return client;
  }

  /** {@code job} has the keys of a job file. */
  String submit(Map<String, Object> job) {
    jobs.add(client.submit(JobFile.read(JobFile.document(Json.bytes(job)), "")).id());
    return jobs.getLast();
  }

  void cancel(String job) {
    client.cancel(job);
    client.awaitEnd(job, _ -> {});
  }

  @Override
  public void close() throws IOException {
    try {
      jobs.forEach(this::cancel);
    } finally {
      process.toHandle().destroy();
      process.onExit().join();
      try (Stream<Path> files = Files.walk(root)) {
        files.toList().reversed().forEach(file -> file.toFile().delete());
      }
    }
  }
}
