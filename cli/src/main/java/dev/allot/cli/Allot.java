package dev.allot.cli;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.client.WarmUp;
import dev.allot.api.format.InputException;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;

/** The {@code allot} command. */
@Command(
    name = "allot",
    synopsisSubcommandLabel = "COMMAND",
    description = "A cluster scheduler for teams that share machines.",
    footer = {
      "",
      "Start with 'allot demo', or with 'allot up' and then 'allot run -- hostname'.",
      "ALLOT_URL and ALLOT_TOKEN name a server other than your own 'allot up'.",
      "Exit codes: 0 done, 1 failed, 2 bad input."
    })
public final class Allot {
  private Allot() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  static int execute(String... arguments) {
    try {
      return dispatch(List.of(arguments));
    } catch (RuntimeException e) {
      return report(e);
    }
  }

  /** Every command under one root. Slow to build, so only for the overview and completion. */
  static CommandLine everything() {
    CommandLine root = new CommandLine(new Allot());
    root.getCommandSpec()
        .addOption(OptionSpec.builder("--version").description("Show the version.").build());
    Commands.NAMES.forEach(name -> root.addSubcommand(Commands.create(name)));
    root.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Commands::overview);
    root.getCommandSpec().usageMessage().commandListHeading("");
    return configure(root);
  }

  private static int dispatch(List<String> arguments) {
    if (arguments.stream().anyMatch(argument -> argument.contains("\ufffd"))) {
      throw Failure.badInput("an argument is not UTF-8 text, and would not arrive as it was typed");
    }
    if (arguments.isEmpty()) {
      return overview();
    }
    String name = arguments.getFirst();
    List<String> rest = new ArrayList<>(arguments.subList(1, arguments.size()));
    return switch (name) {
      case "-h", "--help" -> overview();
      case "help" -> {
        rest.add("--help");
        yield dispatch(rest);
      }
      case "-V", "--version", "version" -> {
        Terminal.print("allot " + Allot.class.getPackage().getImplementationVersion());
        yield 0;
      }
      default -> {
        // The client takes about as long to get ready as the command line takes to parse.
        Thread.ofPlatform().daemon().start(new WarmUp());
        CommandLine command = new CommandLine(Commands.create(name));
        command.setCommandName("allot " + name);
        yield configure(command).execute(rest.toArray(String[]::new));
      }
    };
  }

  private static int overview() {
    Terminal.print(everything().getUsageMessage().stripTrailing().lines().toList());
    return 0;
  }

  private static CommandLine configure(CommandLine command) {
    command
        .getCommandSpec()
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build())
        .usageMessage()
        .width(100)
        .longOptionsMaxWidth(28)
        .sortOptions(false)
        .abbreviateSynopsis(true);
    command.getSubcommands().values().forEach(Allot::configure);
    return command
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, _) -> report(e))
        .setExecutionExceptionHandler((e, _, _) -> report(e));
  }

  private static int report(Exception error) {
    Failure failure =
        switch (error) {
          case Failure known -> known;
          case InputException input -> Failure.badInput(input.getMessage());
          case ParameterException usage -> Failure.badInput(Mistakes.describe(usage));
          case ApiException refused -> Failure.of(refused.problem());
          case UnreachableException e -> Failure.failed(String.valueOf(e.getMessage()));
          case IOException e -> Failure.of(e);
          case UncheckedIOException e -> Failure.failed(String.valueOf(e.getMessage()));
          default -> bug(error);
        };
    if (!failure.getMessage().isEmpty()) {
      Terminal.note(failure.getMessage());
    }
    return failure.exitCode();
  }

  private static Failure bug(Exception error) {
    if (System.getenv("ALLOT_DEBUG") != null) {
      Terminal.trace(error);
    }
    return Failure.failed("internal error: " + error + " (ALLOT_DEBUG=1 shows where)");
  }
}
