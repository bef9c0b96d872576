package dev.allot.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.job.JobState;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void columnsLineUpOnATerminalWhateverTheNames() {
    Table table =
        new Table("NAME", "STATE")
            .row("学習", JobState.RUNNING)
            .row("e\u0301", null)
            .row("a\033\n", 1);
    assertThat(table.lines())
        .containsExactly(
            "NAME       STATE", "学習       running", "e\u0301          -", "a\\u001b\\n  1");
  }
}
