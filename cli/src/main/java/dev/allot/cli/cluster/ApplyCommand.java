package dev.allot.cli.cluster;

import static dev.allot.core.text.Words.count;

import dev.allot.api.client.Client;
import dev.allot.api.format.QueueFile;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.QueuesApplied;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.quota.QueueConfig;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot apply}. */
@Command(
    name = "apply",
    description = "Replace the queue tree, all at once, while jobs run.",
    footer = {"", "Example:", "  allot apply --dry-run queues.yaml && allot apply queues.yaml"})
public final class ApplyCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "A queue file, or - for standard input.")
  private Path file = Path.of("-");

  @Option(names = "--dry-run", description = "Only show whom the change would preempt.")
  private boolean dryRun;

  @Option(
      names = "--force",
      description = "Accept guarantees above the cluster's size and limits below present use.")
  private boolean force;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    InputFile input = InputFile.read(file, QueueFile.MAX_BYTES);
    QueueConfig config = input.checked(() -> QueueFile.read(input.content()));
    Client client = Connection.open();
    if (dryRun) {
      Forecast forecast = input.checked(() -> client.forecast(config, force));
      Terminal.warn(forecast.warnings());
      Terminal.show(json, forecast, Reports::forecast);
    } else {
      QueuesApplied applied = input.checked(() -> client.apply(config, force));
      Terminal.warn(applied.warnings());
      String queues = count(config.withImpliedParents().size(), "queue");
      Terminal.show(json, applied, _ -> List.of("Applied " + queues + "."));
    }
  }
}
