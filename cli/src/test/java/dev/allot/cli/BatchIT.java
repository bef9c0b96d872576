package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holding, ranking, rerunning and accounting, on a real {@code up}. */
class BatchIT {
  @AutoClose private final Sandbox box = new Sandbox();

  BatchIT() throws IOException {}

  @Test
  void aHeldArrayIsReleasedRerunAndAccountedFor() throws IOException {
    box.up();
    String script = "echo task $ALLOT_TASK_INDEX; [ $ALLOT_TASK_INDEX != 1 ]";
    box.allot("submit", "--hold", "--count", "3", "--", "sh", "-c", script).result();

    assertThat(box.allot("priority", "1", "-3").result()).contains("has priority -3");
    assertThat(box.allot("status", "1").result()).contains("on hold", "priority -3");
    box.allot("release", "1").result();
    box.client().awaitEnd("1", _ -> {});
    assertThat(box.allot("rerun", "1").result().strip()).isEqualTo("2");
    assertThat(box.client().awaitEnd("2", _ -> {}).tasks().failed()).isEqualTo(1);
    assertThat(box.allot("logs", "2").result()).contains("task 1").doesNotContain("task 0");
    assertThat(box.allot("usage", "--csv").result()).contains("\ndefault,reserved,0,");
  }
}
