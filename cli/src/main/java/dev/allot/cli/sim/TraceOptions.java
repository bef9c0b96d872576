package dev.allot.cli.sim;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Pairs;
import dev.allot.core.Millis;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.sim.Scenario;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.trace.AlibabaTrace;
import dev.allot.sim.trace.Attribute;
import dev.allot.sim.trace.Replay;
import dev.allot.sim.trace.Routes;
import dev.allot.sim.trace.SacctExport;
import dev.allot.sim.trace.SwfLog;
import dev.allot.sim.trace.Trace;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code sim} that name a history and say how to replay it. */
final class TraceOptions {
  @Option(
      names = "--swf",
      paramLabel = "FILE",
      description = "Replay a Standard Workload Format log.")
  private @Nullable Path swf;

  @Option(
      names = "--sacct",
      paramLabel = "FILE",
      description = "Replay the output of Slurm's sacct -P.")
  private @Nullable Path sacct;

  @Option(
      names = "--alibaba",
      paramLabel = "FILE",
      description = "Replay a pod list of Alibaba's GPU trace.")
  private @Nullable Path alibaba;

  @Option(
      names = "--nodes",
      paramLabel = "FILE",
      description =
          "The history's cluster: 'nodes' as in a scenario, or Alibaba's node list (.csv).")
  private @Nullable Path nodes;

  @Option(
      names = "--queue-by",
      paramLabel = "WHAT",
      description =
          "What names a job's queue: account, partition, group, qos, user or queue; or a path, as"
              + " in account/qos.")
  private @Nullable String queueBy;

  @Option(
      names = "--map",
      paramLabel = "VALUE=QUEUE",
      description = "Send the jobs with that value to that leaf.")
  private List<String> renames = new ArrayList<>();

  @Option(names = "--exact-limits", description = "Take each job's run time as its time limit.")
  private boolean exactLimits;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "TIME",
      description = "Assume that jobs save their work so often. Default: never.")
  private @Nullable String checkpointEvery;

  private interface Reader<T> {
    T read(InputStream input) throws IOException;
  }

  /** The histories named; at most one is of use. */
  List<Path> histories() {
    return Stream.of(swf, sacct, alibaba).flatMap(Stream::ofNullable).toList();
  }

  Stream<Path> inputs() {
    return Stream.concat(histories().stream(), Stream.ofNullable(nodes));
  }

  void refuseForScenario() {
    if (nodes != null
        || queueBy != null
        || !renames.isEmpty()
        || exactLimits
        || checkpointEvery != null) {
      throw Failure.badInput(
          "--nodes, --queue-by, --map, --exact-limits and --checkpoint-every are for histories;"
              + " a scenario has keys of its own");
    }
  }

  Replay read(Progress progress) {
    // A slip in these should show before a long file is read.
    routes();
    checkpointInterval();
    List<NodeSpec> cluster = nodes == null ? List.of() : readNodes(nodes);
    Reader<Trace> format =
        swf != null ? SwfLog::read : sacct != null ? SacctExport::read : AlibabaTrace::read;
    return read(
        histories().getFirst(),
        input -> {
          Trace trace = format.read(progress.reading(input));
          if (exactLimits) {
            trace.assumeExactLimits();
          }
          return new Replay(trace, cluster);
        });
  }

  Scenario scenario(Replay replay, @Nullable QueueConfig queues) {
    return replay.scenario(queues, routes(), checkpointInterval());
  }

  private Routes routes() {
    Map<String, String> leaves = new HashMap<>();
    Pairs.over(Mapping.empty(), "--map", renames)
        .entries()
        .forEach((value, leaf) -> leaves.put(value, leaf.text().strip()));
    return new Routes(
        Stream.of(queueBy == null ? new String[0] : queueBy.split("[/,]", -1))
            .map(name -> Value.of("--queue-by", name).choice(Attribute.class))
            .distinct()
            .toList(),
        leaves);
  }

  private long checkpointInterval() {
    long interval =
        checkpointEvery == null
            ? Millis.NEVER
            : Value.of("--checkpoint-every", checkpointEvery).durationOrNever();
    if (interval == 0) {
      throw Failure.badInput("--checkpoint-every: must be above 0");
    }
    return interval;
  }

  private static List<NodeSpec> readNodes(Path path) {
    List<NodeSpec> found;
    if (path.toString().matches("(?is).*\\.[ct]sv(\\.gz)?")) {
      found = read(path, AlibabaTrace::nodes);
    } else {
      InputFile file = InputFile.read(path, ScenarioFile.MAX_BYTES);
      found =
          file.checked(() -> ScenarioFile.read(file.content().allowOnly(List.of("nodes"))).nodes());
    }
    if (found.isEmpty()) {
      throw Failure.badInput(path + " has no nodes");
    }
    return found;
  }

  private static <T> T read(Path path, Reader<T> reader) {
    boolean piped = path.toString().equals("-");
    String name = piped ? "standard input" : path.toString();
    if (!piped && Files.isDirectory(path)) {
      throw Failure.badInput(name + " is a directory");
    }
    try (InputStream input = piped ? System.in : Files.newInputStream(path)) {
      return reader.read(input);
    } catch (EOFException | ZipException _) {
      throw Failure.badInput(name + ": the gzip file is cut short or damaged");
    } catch (IOException e) {
      throw Failure.badInput(Failure.describe(e));
    } catch (InputException e) {
      throw Failure.badInput(name + ": " + e.getMessage());
    }
  }
}
