package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;

class HelpTest {
  @Test
  void everyCommandAndOptionIsDescribed() {
    CommandLine allot = Allot.everything();
    assertThat(allot.getSubcommands().keySet()).containsExactlyElementsOf(Commands.NAMES);
    for (CommandLine command : allot.getSubcommands().values()) {
      assertThat(command.getCommandSpec().usageMessage().description()).isNotEmpty();
      assertThat(command.getCommandSpec().args())
          .map(ArgSpec::description)
          .allMatch(lines -> lines.length > 0);
      assertThat(command.getUsageMessage()).contains("allot " + command.getCommandName(), "--help");
    }
  }
}
