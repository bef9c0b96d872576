package dev.allot.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.Value;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Json;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.quota.Policy;
import dev.allot.sim.Report;
import dev.allot.sim.Scenario;
import dev.allot.sim.Simulation;
import dev.allot.sim.report.HtmlReport;
import dev.allot.sim.score.Scorekeeper;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot sim}. */
@Command(
    name = "sim",
    description =
        "Run a scenario, or replay a history, on the real scheduler with a virtual clock.",
    footer = {
      "",
      "A scenario is a queue file plus nodes, jobs, changes and what to expect.",
      "The exit code is 1 if an expectation does not hold. A history may be gzipped.",
      "",
      "Examples:",
      "  allot sim examples/scenario.yaml --events events.jsonl",
      "  allot sim --swf log.swf.gz --policy short_first",
      "  allot sim --sacct jobs.txt --nodes nodes.yaml --compare old.yaml new.yaml"
    })
public final class SimCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The scenario, or - for standard input.")
  private @Nullable Path file;

  @Mixin private TraceOptions trace = new TraceOptions();

  @Option(names = "--queues", paramLabel = "FILE", description = "Run under this queue file.")
  private @Nullable Path queues;

  @Option(
      names = "--compare",
      arity = "1..2",
      paramLabel = "FILE",
      description = "Put two queue files side by side, or one beside the queues in use.")
  private List<Path> compared = new ArrayList<>();

  @Option(
      names = "--policy",
      paramLabel = "POLICY",
      description = "Order every queue by fifo, fair or short_first.")
  private @Nullable String policyName;

  @Option(
      names = "--events",
      paramLabel = "OUT",
      description = "Write every event there, one JSON object a line.")
  private @Nullable Path events;

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Write a report with charts there, as one self-contained file.")
  private @Nullable Path html;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    checkChoices();
    Policy policy =
        policyName == null ? null : Value.of("--policy", policyName).choice(Policy.class);
    Workload workload = file != null ? Workload.Scripted.read(file) : Workload.Recorded.read(trace);
    return compared.isEmpty()
        ? runOnce(workload, workload.under(queues, policy))
        : compare(workload, policy);
  }

  private void checkChoices() {
    if (trace.histories().size() + (file == null ? 0 : 1) != 1) {
      throw Failure.badInput(
          "name one scenario, or one history with --swf, --sacct or --alibaba; see 'allot sim"
              + " --help'");
    } else if (compared.size() + (queues == null ? 0 : 1) > 2) {
      throw Failure.badInput("--compare puts two queue files side by side, and more were named");
    } else if (!compared.isEmpty() && (events != null || html != null)) {
      throw Failure.badInput("--events and --html are for one run; use --queues, not --compare");
    } else if (file != null) {
      trace.refuseForScenario();
    }
  }

  private int runOnce(Workload workload, Scenario scenario) {
    try (OutputStream lines = open(events);
        OutputStream page = open(html)) {
      if (events != null && html != null && Files.isSameFile(events, html)) {
        throw Failure.badInput("--events and --html both name " + html);
      }
      HtmlReport charts = new HtmlReport();
      Scorekeeper scorekeeper = new Scorekeeper();
      Simulation simulation;
      try (Progress progress = new Progress()) {
        progress.expect(scenario.submissions().size());
        simulation = workload.run(scenario, observer(lines, charts).and(scorekeeper).and(progress));
      }
      lines.flush();
      if (html != null) {
        page.write(charts.render(simulation).getBytes(UTF_8));
        page.flush();
      }
      Terminal.warn(simulation.warnings());
      if (workload instanceof Workload.Scripted) {
        Terminal.show(json, Report.of(simulation), SimSummary::lines);
      } else {
        List<String> warnings = new ArrayList<>(workload.warnings());
        warnings.addAll(simulation.warnings());
        Terminal.show(
            json,
            new SimResults.Replayed(
                scorekeeper.scorecard(simulation), workload.skipped(), warnings),
            SimResults.Replayed::lines);
      }
      return simulation.failures().isEmpty() ? 0 : Failure.FAILED;
    } catch (IOException e) {
      throw Failure.of(e);
    } catch (UncheckedIOException e) {
      throw Failure.failed("cannot write " + events + ": " + e.getMessage());
    }
  }

  private record Side(String name, Scenario scenario) {}

  private int compare(Workload workload, @Nullable Policy policy) {
    Path before = compared.size() == 2 ? compared.getFirst() : queues;
    String ownQueues = file == null ? "(no queue file)" : file.toString();
    List<Side> sides =
        List.of(
            new Side(
                before == null ? ownQueues : before.toString(), workload.under(before, policy)),
            new Side(compared.getLast().toString(), workload.under(compared.getLast(), policy)));
    List<SimResults.Run> runs;
    try (Progress progress = new Progress()) {
      sides.forEach(side -> progress.expect(side.scenario().submissions().size()));
      runs = sides.parallelStream().map(side -> run(workload, side, progress)).toList();
    }
    for (SimResults.Run run : runs) {
      Terminal.warn(run.warnings().stream().map(each -> run.queueFile() + ": " + each).toList());
    }
    Terminal.show(
        json,
        new SimResults.Compared(runs, workload.skipped(), workload.warnings()),
        SimResults.Compared::lines);
    return 0;
  }

  private static SimResults.Run run(Workload workload, Side side, Progress progress) {
    Scorekeeper scorekeeper = new Scorekeeper();
    try {
      Simulation simulation = workload.run(side.scenario(), scorekeeper.and(progress));
      return new SimResults.Run(
          side.name(), scorekeeper.scorecard(simulation), simulation.warnings());
    } catch (Failure failure) {
      throw Failure.badInput(failure.getMessage() + " (with the queues of " + side.name() + ")");
    }
  }

  private OutputStream open(@Nullable Path output) throws IOException {
    if (output == null) {
      return OutputStream.nullOutputStream();
    }
    for (Path input :
        Stream.concat(Stream.of(file, queues).flatMap(Stream::ofNullable), trace.inputs())
            .toList()) {
      if (Files.isRegularFile(output) && Files.exists(input) && Files.isSameFile(input, output)) {
        throw Failure.badInput(output + " is read by this run; name another file to write to");
      }
    }
    return new BufferedOutputStream(Files.newOutputStream(output));
  }

  private Simulation.Observer observer(OutputStream lines, HtmlReport charts) {
    return new Simulation.Observer() {
      @Override
      public void settled(Simulation simulation) {
        if (html != null) {
          charts.settled(simulation);
        }
      }

      @Override
      public void event(Supplier<EventLine> line) {
        if (events == null) {
          return;
        }
        try {
          lines.write(Json.bytes(line.get()));
          lines.write('\n');
        } catch (IOException e) {
          throw new UncheckedIOException(e.getMessage(), e);
        }
      }
    };
  }
}
