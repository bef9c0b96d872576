package dev.allot.cli.imports;

import dev.allot.api.format.InputException;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code allot import}. */
@Command(
    name = "import",
    description = "Convert another scheduler's configuration.",
    subcommands = ImportCommand.FairScheduler.class)
public final class ImportCommand {
  @Command(
      name = "fair-scheduler",
      description = "Print YARN's fair-scheduler.xml as a queue file.",
      footer = {
        "",
        "Whatever is changed or not carried over is listed on standard error.",
        "",
        "Example:",
        "  allot import fair-scheduler fair-scheduler.xml > queues.yaml"
      })
  static final class FairScheduler implements Runnable {
    @Parameters(paramLabel = "FILE", description = "The allocation file, or - for standard input.")
    private Path file = Path.of("");

    @Override
    public void run() {
      try {
        Conversion conversion = Conversion.of(InputFile.bytes(file, Element.MAX_BYTES));
        Terminal.print(conversion.queueFile().lines().toList());
        conversion.notes().forEach(Terminal::note);
      } catch (InputException e) {
        throw Failure.badInput(InputFile.nameOf(file) + ": " + e.getMessage());
      }
    }
  }
}
