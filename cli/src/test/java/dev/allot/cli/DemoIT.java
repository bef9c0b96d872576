package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DemoIT {
  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
  }

  @Test
  void printsTheRecordAndLeavesNothingBehind() throws IOException {
    Running demo = box.allot("demo").exits(0);

    assertThat(demo.err()).isEmpty();
    assertThat(demo.out().lines())
        .filteredOn(
            line ->
                line.matches(
                    ".* \\(sweep\\) +\\d +analytics +3 \\(train\\) +research +guarantee +started"
                        + " +[\\d.]+ cpu-s"))
        .hasSize(4);
    assertThat(demo.out())
        .doesNotContain("(backfill)")
        .containsPattern("sweep +analytics +running +4 running");
    assertThat(box.tmp()).isEmptyDirectory();
    Sandbox.await().until(() -> box.processes().isEmpty());
  }

  @Test
  void keepLeavesItsServerUpBesideTheUsersOwn() throws Exception {
    box.up();
    Running demo = box.allot("demo", "--keep").says("export ALLOT_URL=");
    String url = demo.out().replaceFirst("(?s).*export ALLOT_URL=(\\S+).*", "$1");

    assertThat(box.allot(Map.of("ALLOT_URL", url), "jobs", "--json").json()).hasSize(3);
    assertThat(box.allot("jobs", "--json").json()).isEmpty();
    demo.signal("INT").exits(0);
  }

  @Test
  void ctrlCInTheMiddleCleansUpToo() throws Exception {
    box.allot("demo").says("$ allot queues").signal("INT").exits(130);

    assertThat(box.tmp()).isEmptyDirectory();
    Sandbox.await().until(() -> box.processes().isEmpty());
  }
}
