package dev.allot.cli.sim;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Json;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import dev.allot.sim.Report;
import dev.allot.sim.Scenario;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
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
      names = "--json",
      description = "Print the final state, the ledger and the metrics as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    InputFile input = InputFile.read(file, ScenarioFile.MAX_BYTES);
    Scenario scenario = input.checked(() -> ScenarioFile.read(input.content()));
    try (OutputStream lines = open(events)) {
      Simulation simulation =
          input.checked(
              () ->
                  Simulation.run(
                      scenario, events == null ? Simulation.Observer.NONE : writingTo(lines)));
      lines.flush();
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

  private static Simulation.Observer writingTo(OutputStream lines) {
    return new Simulation.Observer() {
      @Override
      public void event(Supplier<EventLine> line) {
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
