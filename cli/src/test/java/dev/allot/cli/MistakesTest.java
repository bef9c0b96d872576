package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

class MistakesTest {
  private static final CommandLine ALLOT = Allot.everything();

  @Test
  void anUnknownCommandLeadsToTheOneThatWasMeant() {
    assertThat(Mistakes.unknownCommand("drain", ALLOT)).endsWith("did you mean 'node drain'?");
    assertThat(Mistakes.unknownCommand("create", ALLOT))
        .contains("volume create' or 'token create");
    assertThat(Mistakes.unknownCommand("queue", ALLOT)).endsWith("did you mean 'queues'?");
    assertThat(Mistakes.unknownCommand("xyzzy", ALLOT)).endsWith("see 'allot --help'");
  }

  @Test
  void aWrongOrMissingWordIsNamed() {
    assertThat(mistakeIn("node list")).endsWith("did you mean 'allot nodes'?");
    assertThat(mistakeIn("node drian")).isEqualTo("unknown command 'drian'; did you mean 'drain'?");
    assertThat(mistakeIn("user")).contains("choose from", "add", "remove");
    assertThat(mistakeIn("queues a"))
        .isEqualTo("unexpected argument 'a'; see 'allot queues --help'");
  }

  private static String mistakeIn(String line) {
    return Mistakes.describe(
        catchThrowableOfType(
            ParameterException.class,
            () -> new CommandLine.RunLast().execute(ALLOT.parseArgs(line.split(" ", -1)))));
  }
}
