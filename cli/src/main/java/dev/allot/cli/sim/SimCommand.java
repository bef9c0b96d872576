package dev.allot.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Json;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import dev.allot.sim.Report;
import dev.allot.sim.Scenario;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import dev.allot.sim.report.HtmlReport;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot sim}. */
@Command(
    name = "sim",
    description = "Run a scenario on the real scheduler with a virtual clock.",
    footer = {
      "",
      "A scenario is a queue file plus nodes, jobs, changes and what to expect.",
      "The exit code is 1 if an expectation does not hold.",
      "",
      "Example:",
      "  allot sim examples/scenario.yaml --events events.jsonl"
    })
public final class SimCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The scenario, or - for standard input.")
  private Path file = Path.of("-");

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

  @Option(
      names = "--json",
      description = "Print the final state, the ledger and the metrics as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    InputFile input = InputFile.read(file, ScenarioFile.MAX_BYTES);
    Scenario scenario = input.checked(() -> ScenarioFile.read(input.content()));
    try (OutputStream lines = open(events);
        OutputStream page = open(html)) {
      if (events != null && html != null && Files.isSameFile(events, html)) {
        throw Failure.badInput("--events and --html both name " + html);
      }
      HtmlReport charts = new HtmlReport();
      Simulation simulation =
          input.checked(() -> Simulation.run(scenario, observer(lines, charts)));
      lines.flush();
      if (html != null) {
        page.write(charts.render(simulation).getBytes(UTF_8));
        page.flush();
      }
      Report report = Report.of(simulation);
      Terminal.warn(report.warnings());
      Terminal.show(json, report, SimSummary::lines);
      return report.passed() ? 0 : Failure.FAILED;
    } catch (IOException e) {
      throw Failure.of(e);
    } catch (UncheckedIOException e) {
      throw Failure.failed("cannot write " + events + ": " + e.getMessage());
    }
  }

  private OutputStream open(@Nullable Path output) throws IOException {
    if (output == null) {
      return OutputStream.nullOutputStream();
    } else if (Files.isRegularFile(output)
        && Files.exists(file)
        && Files.isSameFile(file, output)) {
      throw Failure.badInput(output + " is the scenario itself; name another file to write to");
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
