package dev.allot.cli;

import dev.allot.api.format.Texts;
import dev.allot.core.text.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line, and what was probably meant. */
final class Mistakes {
  private Mistakes() {}

  /** People often leave out the first word of two, as in {@code allot drain}. */
  static String unknownCommand(String typed, CommandLine allot) {
    List<String> meant =
        allot.getSubcommands().values().stream()
            .filter(command -> command.getSubcommands().containsKey(typed))
            .map(command -> command.getCommandName() + " " + typed)
            .toList();
    if (meant.isEmpty()) {
      meant = Suggestions.nearest(typed, allot.getSubcommands().keySet()).stream().toList();
    }
    return "unknown command "
        + Texts.quote(typed)
        + "; "
        + (meant.isEmpty() ? "see 'allot --help'" : didYouMean(String.join("' or '", meant)));
  }

  static String describe(ParameterException usage) {
    CommandLine command = usage.getCommandLine();
    String help = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
    Set<String> subcommands = command.getSubcommands().keySet();
    if (!(usage instanceof UnmatchedArgumentException unmatched)) {
      return subcommands.isEmpty()
          ? usage.getMessage() + "; " + help
          : "a second word is needed; choose from " + String.join(", ", subcommands);
    }
    String typed = unmatched.getUnmatched().getFirst();
    if (unmatched.isUnknownOption()) {
      String option = typed.replaceFirst("=.*", "");
      return "unknown option "
          + Texts.quote(option)
          + "; "
          + nearestOption(option, command).map(Mistakes::didYouMean).orElse(help);
    } else if (subcommands.isEmpty()) {
      return "unexpected argument " + Texts.quote(typed) + "; " + help;
    }
    // Nodes are listed by a command of their own, unlike users, tokens and volumes.
    String plural = command.getCommandName().replace("allot ", "") + "s";
    return "unknown command "
        + Texts.quote(typed)
        + "; "
        + (typed.equals("list") && Commands.NAMES.contains(plural)
            ? didYouMean("allot " + plural)
            : Suggestions.hint(typed, subcommands));
  }

  private static Optional<String> nearestOption(String typed, CommandLine command) {
    List<String> known =
        command.getCommandSpec().options().stream()
            .flatMap(option -> Arrays.stream(option.names()))
            .filter(option -> option.startsWith("--"))
            .toList();
    return Suggestions.nearest(typed, known)
        .or(() -> known.stream().filter(option -> option.startsWith(typed)).findFirst());
  }

  private static String didYouMean(String words) {
    return "did you mean '" + words + "'?";
  }
}
