package dev.allot.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.client.Query;
import dev.allot.api.format.JobFile;
import dev.allot.api.wire.JobStatus;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/**
 * One user's world in a temporary directory, in which {@code ./allot} runs as real processes.
 * Closing it ends every process that works there.
 */
public final class Sandbox implements AutoCloseable {
  public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  public static final Path LAUNCHER = CHECKOUT.resolve("allot");

  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration BUILD_PATIENCE = Duration.ofMinutes(15);
  private static final Pattern URL = Pattern.compile("up at (https?://\\S+)");

  private static final AtomicBoolean BUILT = new AtomicBoolean();

  private final Path root;
  private final List<Process> started = new ArrayList<>();
  private final Map<String, String> exported = new HashMap<>();
  private volatile Endpoint endpoint;

  public Sandbox() throws IOException {
    root = Files.createTempDirectory("allot-test-").toRealPath();
    for (String directory : List.of("work", "output", "tmp")) {
      Files.createDirectory(root.resolve(directory));
    }
    // Builds if need be, so that no later command has to.
    if (!BUILT.get()) {
      allot("--version").exits(0, BUILD_PATIENCE);
      BUILT.set(true);
    }
  }

  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20));
  }

  /** Whether the process exists and is no zombie. */
  public static boolean isRunning(long pid) {
    return Files.exists(Path.of("/proc/" + pid + "/exe"));
  }

  /** A path in the directory in which commands, and so their tasks, run. */
  public Path file(String name) {
    return root.resolve("work").resolve(name);
  }

  public Path data() {
    return root.resolve("data");
  }

  /** The temporary directory of the commands. */
  public Path tmp() {
    return root.resolve("tmp");
  }

  /** Sets a variable for every later command. */
  public void export(String name, String value) {
    exported.put(name, value);
  }

  public void write(String name, String text) throws IOException {
    Files.writeString(file(name), text);
  }

  /** Waits until a task has written a line to the file, and returns what it holds. */
  public String awaitLine(String name) throws IOException {
    await().until(() -> Files.exists(file(name)) && Files.readString(file(name)).endsWith("\n"));
    return Files.readString(file(name)).strip();
  }

  public Running allot(String... arguments) throws IOException {
    return allot(Map.of(), arguments);
  }

  public Running allot(Map<String, String> variables, String... arguments) throws IOException {
    return start(
        variables, Stream.concat(Stream.of(LAUNCHER.toString()), Stream.of(arguments)).toList());
  }

  /** Runs a bash script, in which {@code $ALLOT} is the launcher. */
  public Running shell(String script) throws IOException {
    Path file =
        Files.writeString(Files.createTempFile(root.resolve("output"), "script", ""), script);
    return start(Map.of("ALLOT", LAUNCHER.toString()), List.of("bash", file.toString()));
  }

  /**
   * Starts {@code up} with 4 CPUs on {@link #data} and a free port, and waits until it is ready.
   */
  public Running up(String... options) throws IOException {
    return serve(
        Stream.concat(
            Stream.of("up", "--resources", "cpu=4", "--name", "here"), Stream.of(options)));
  }

  public Running server(String... options) throws IOException {
    return serve(Stream.concat(Stream.of("server"), Stream.of(options)));
  }

  /** Of the server that was started last. */
  public Endpoint endpoint() {
    return endpoint;
  }

  public Client client() {
    return new Client(this::endpoint, _ -> {});
  }

  /** Submits a shell script through the API. {@code fields} are further lines of its job file. */
  public String submit(String script, String... fields) {
    String job =
        "directory: '%s'\ncommand: [sh, -c, '%s']\n%s"
            .formatted(file(""), script.replace("'", "''"), String.join("\n", fields));
    return client().submit(JobFile.read(JobFile.document(job.getBytes(UTF_8)), "")).id();
  }

  /** Returns when every job has ended. */
  public void cancelEverything() {
    Client client = client();
    List<JobStatus> jobs = client.jobs(Query.NONE).jobs();
    jobs.forEach(job -> client.cancel(job.id()));
    jobs.forEach(job -> client.awaitEnd(job.id(), _ -> {}));
  }

  /** Tasks and supervisors are detached, so they are known by their working directory. */
  public List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses().filter(this::worksHere).toList();
  }

  @Override
  public void close() throws IOException {
    started.forEach(process -> process.destroyForcibly().onExit().join());
    // A supervisor that loses its journal kills its tasks, removes their cgroups and exits.
    for (ProcessHandle process : processes()) {
      if (Path.of("/proc/" + process.pid() + "/cwd/journal").toFile().delete()) {
        await().until(() -> !isRunning(process.pid()));
      }
    }
    await()
        .until(
            () -> {
              List<ProcessHandle> left = processes();
              left.forEach(ProcessHandle::destroyForcibly);
              return left.isEmpty();
            });
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList().reversed()) {
        Files.delete(path);
      }
    }
  }

  private Running serve(Stream<String> command) throws IOException {
    Stream<String> place = Stream.of("--data", data().toString(), "--port", "0");
    Running server = allot(Stream.concat(command, place).toArray(String[]::new)).says("Token");
    Matcher url = URL.matcher(server.out());
    url.find();
    endpoint =
        new Endpoint(
            URI.create(url.group(1)), Files.readString(data().resolve("admin.token")).strip());
    return server;
  }

  private Running start(Map<String, String> variables, List<String> command) throws IOException {
    Path out = Files.createTempFile(root.resolve("output"), "out", "");
    Path err = Files.createTempFile(root.resolve("output"), "err", "");
    // A build that runs in the background ignores INT, and so would its children.
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of("env", "--default-signal=INT"), command.stream()).toList())
            .directory(file("").toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    Map<String, String> environment = builder.environment();
    environment
        .keySet()
        .removeIf(name -> name.startsWith("ALLOT_") || name.equals("JAVA_TOOL_OPTIONS"));
    environment.put("JAVA25_HOME", System.getProperty("java.home"));
    environment.put("XDG_STATE_HOME", root.resolve("state").toString());
    // Each process lives for seconds, too short for the optimising compiler to pay off.
    environment.put("ALLOT_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + tmp());
    environment.putAll(exported);
    environment.putAll(variables);
    started.add(builder.start());
    return new Running(started.getLast(), out, err);
  }

  private boolean worksHere(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")).startsWith(root);
    } catch (IOException goneOrForeign) {
      return false;
    }
  }
}
