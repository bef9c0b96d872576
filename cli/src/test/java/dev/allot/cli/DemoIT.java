package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@link ArchivesIT} runs the demo to its end. */
class DemoIT {
  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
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
