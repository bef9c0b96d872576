package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.wire.Json;
import dev.allot.core.job.JobState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real {@code ./allot up} on a temporary directory, with as thin a client as will do. */
final class LiveCluster implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("http://[\\d.:]+");

  private final Path home = Files.createTempDirectory("allot-bench");
  private final Process up;
  private final Endpoint endpoint;
  private final Client client;

  LiveCluster(String... options) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("up", "--port", "0", "--data", home.resolve("data").toString()));
    arguments.addAll(List.of(options));
    up = allot(arguments).redirectErrorStream(true).start();
    BufferedReader banner = new BufferedReader(new InputStreamReader(up.getInputStream(), UTF_8));
    String url =
        banner
            .lines()
            .map(URL::matcher)
            .filter(Matcher::find)
            .map(Matcher::group)
            .findFirst()
            .orElseThrow(() -> new IOException("allot up did not start"));
    endpoint =
        new Endpoint(URI.create(url), Files.readString(home.resolve("data/admin.token")).strip());
    client = new Client(() -> endpoint, System.err::println);
  }

  Path home() {
    return home;
  }

  /** Takes a job file, and returns the job's id. */
  String submit(String job) {
    try {
      return Json.MAPPER.readTree(call("POST", "/api/v1/jobs", job)).required("id").asText();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void awaitSuccess(String job) {
    JobState state = client.awaitEnd(job, _ -> {}).state();
    if (state != JobState.SUCCEEDED) {
      throw new IllegalStateException("job " + job + " ended as " + state);
    }
  }

  void cancel(String job) {
    client.cancel(job);
    client.awaitEnd(job, _ -> {});
  }

  Client client() {
    return client;
  }

  byte[] call(String method, String path, String body) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) endpoint.url().resolve(path).toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setRequestProperty("Authorization", "Bearer " + endpoint.token());
      if (!body.isEmpty()) {
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.getOutputStream().write(body.getBytes(UTF_8));
      }
      return connection.getInputStream().readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command of the CLI to its end. */
  void command(String... arguments) {
    try {
      int code =
          allot(List.of(arguments))
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue();
      if (code != 0) {
        throw new IllegalStateException(
            "allot " + String.join(" ", arguments) + " exited with " + code);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Of {@code up} and its supervisor together. */
  long residentBytes() throws IOException {
    long bytes = 0;
    for (ProcessHandle process :
        Stream.concat(Stream.of(up.toHandle()), up.descendants()).toList()) {
      for (String line :
          Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
        bytes += line.startsWith("VmRSS:") ? 1024 * Long.parseLong(line.replaceAll("\\D", "")) : 0;
      }
    }
    return bytes;
  }

  /** Deleting the agent's directory also ends any task that is left. */
  @Override
  public void close() throws IOException {
    up.destroy();
    up.onExit().join();
    new ProcessBuilder("rm", "-rf", home.toString()).start().onExit().join();
  }

  private ProcessBuilder allot(List<String> arguments) {
    ProcessBuilder process =
        new ProcessBuilder(Stream.concat(Stream.of("./allot"), arguments.stream()).toList());
    process.environment().keySet().removeAll(List.of("ALLOT_URL", "ALLOT_TOKEN"));
    process.environment().put("XDG_STATE_HOME", home.toString());
    return process;
  }
}
