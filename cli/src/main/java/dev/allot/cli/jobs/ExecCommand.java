package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.client.RemoteTerminal;
import dev.allot.api.format.Value;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Keyboard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot exec}. */
@Command(
    name = "exec",
    customSynopsis = "allot exec JOB [OPTIONS] -- COMMAND...",
    description = "Run a command inside a running task, and exit with its code.",
    footer = {
      "",
      "It has the task's limits, account, GPUs, directory, environment and container, and ends",
      "with the task.",
      "",
      "Examples:",
      "  allot exec 7 -- bash",
      "  allot exec 7 --task 3 -- tar c checkpoints > checkpoints.tar"
    })
public final class ExecCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "JOB", description = "A job's id.")
  private String job = "";

  @Parameters(
      index = "1..*",
      paramLabel = "COMMAND",
      description = "A program and its arguments. No shell reads them.")
  private List<String> command = new ArrayList<>();

  @Option(names = "--task", paramLabel = "N", description = "Which task (default: 0).")
  private String task = "0";

  @Option(
      names = "--pty",
      negatable = true,
      description = "Whether it gets a terminal (default: if your input and output are one).")
  private @Nullable Boolean pty;

  @Override
  public Integer call() {
    String id = JobWords.id(job);
    int index = Value.of("--task", task).integer(0, Integer.MAX_VALUE);
    if (command.isEmpty() || command.getFirst().isEmpty()) {
      throw Failure.badInput("nothing to run; put a command after '--'");
    }
    boolean withPty = pty == null ? Keyboard.hasScreen() : pty;
    Client client = Connection.open();
    Narrator.watchTask(client, id, index);
    TerminalCall.Open open =
        withPty
            ? new TerminalCall.Open(command, Keyboard.pty(), Keyboard.type())
            : new TerminalCall.Open(command, null, null);
    Conversation conversation =
        new Conversation(RemoteTerminal.open(client, id, index, open), withPty, () -> {});

    return conversation.hold();
  }
}
