package dev.allot.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.bench.process.Daemon;
import dev.allot.bench.process.Loopback;
import dev.allot.bench.process.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures Allot beside its peers, and prints one table. */
@Command(
    name = "bench",
    description = "Measure Allot beside its peers. Run it in the repository's root.")
public final class Bench implements Callable<Integer> {
  private static final String HERE = "--here";
  private static final String HADOOP_NOISE = "WARNING: Use of the three-letter time zone";

  @Parameters(
      paramLabel = "PART",
      description = "${COMPLETION-CANDIDATES}, or 'all': every part but the soak.",
      completionCandidates = Part.Names.class)
  private List<String> names = List.of("all");

  @Option(names = "--seed", description = "Chooses the workloads (default: ${DEFAULT-VALUE}).")
  private long seed = 42;

  @Option(names = "--small", description = "Small sizes, to see that it works. Nothing is judged.")
  private boolean small;

  @Option(names = "--alone", description = "Leave the peers out.")
  private boolean alone;

  @Option(names = "--minutes", description = "The soak's length (default: ${DEFAULT-VALUE}).")
  private double minutes = 30;

  @Option(names = "--data", paramLabel = "DIR", description = "Where the public traces are.")
  private Path data = Path.of("data");

  @Option(names = HERE, description = "Stay in this JVM, as a profiler needs.")
  private boolean here;

  @Option(names = "--help", usageHelp = true, description = "Show this.")
  boolean help;

  private Bench() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    List<Part> parts = new ArrayList<>();
    for (String name : names) {
      if (Part.named(name).isEmpty()) {
        System.err.println(
            "no part is named '"
                + name
                + "'; there are all, "
                + String.join(", ", new Part.Names()));
        return 2;
      }
      parts.addAll(Part.named(name));
    }
    Path scratch = Files.createTempDirectory("allot-bench");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scratch)));
    if (here) {
      for (Part part : parts) {
        part.measure(
            new Run(
                seed, small, alone, Duration.ofSeconds(Math.round(60 * minutes)), data, scratch));
      }
      return 0;
    }
    if (parts.stream().anyMatch(Part::startsServers)) {
      // The first use builds it, which must be neither timed nor cut off from the network.
      Shell.OWN.run("./allot --help");
      if (!Shell.OWN.succeeds("find target/launcher/current/ -name client.aot | grep .")) {
        System.out.println(
            "This build of ./allot has no ahead-of-time caches, so it starts slowly.");
      }
    }
    System.out.printf(
        "Seed %d, %d processors, JDK %s%n%n%s%n",
        seed, Runtime.getRuntime().availableProcessors(), Runtime.version(), Row.HEADER);
    List<String> lines = new ArrayList<>();
    List<Part> failed = new ArrayList<>();
    for (Part part : parts) {
      if (!fork(part, lines)) {
        failed.add(part);
      }
    }
    System.out.printf(
        "%nTargets: %d met, %d missed.%s%n",
        lines.stream().filter(line -> line.endsWith(Row.MET)).count(),
        lines.stream().filter(line -> line.endsWith(Row.MISSED)).count(),
        failed.isEmpty() ? "" : " These parts failed: " + failed);
    return failed.isEmpty() ? 0 : 1;
  }

  private boolean fork(Part part, List<String> lines) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(part.startsServers() ? Loopback.prefix() : List.of());
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:+UseParallelGC",
            "-XX:+UseCompactObjectHeaders",
            "--sun-misc-unsafe-memory-access=allow",
            "--enable-native-access=ALL-UNNAMED"));
    command.add(small ? "-Xms128m" : "-Xms2g");
    command.addAll(
        List.of(
            Bench.class.getName(),
            HERE,
            part.toString(),
            "--seed=" + seed,
            "--small=" + small,
            "--alone=" + alone,
            "--minutes=" + minutes,
            "--data=" + data));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    System.out.printf("%n[%s]%n", part);
    long start = System.nanoTime();
    Process child = builder.start();
    try (BufferedReader output = child.inputReader(UTF_8)) {
      output
          .lines()
          .filter(line -> !line.startsWith(HADOOP_NOISE))
          .forEach(
              line -> {
                System.out.println(line);
                lines.add(line);
              });
    }
    boolean succeeded = child.waitFor() == 0;
    System.out.printf(
        "(%s %.0f s)%n", succeeded ? "took" : "FAILED after", Timings.millisSince(start) / 1000);
    return succeeded;
  }

  private static void cleanUp(Path scratch) {
    ProcessHandle.current().children().forEach(Daemon::stop);
    Shell.delete(scratch);
  }
}
