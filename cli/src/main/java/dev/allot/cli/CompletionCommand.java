package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.terminal.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = {"", "Example:", "  source <(allot completion)"})
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    Terminal.writeOut(AutoComplete.bash("allot", Allot.everything()).getBytes(UTF_8));
  }
}
