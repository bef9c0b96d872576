package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** An operator's round of maintenance, on real processes. */
class NodesIT {
  @Test
  void aNodeIsCordonedByItsHealthCommandResumedDrainedAndRemoved() throws IOException {
    try (Sandbox box = new Sandbox()) {
      Running up =
          box.up("--health-command", "echo the fan is loud; false", "--health-interval", "1h");
      String job = box.submit("echo $$ > pid.$ALLOT_ATTEMPT; exec sleep 600");
      assertThat(box.allot("nodes").result()).contains("cordoned", "code 1: the fan is loud");

      assertThat(box.allot("node", "resume", "here").result()).startsWith("node here is ready");
      box.awaitLine("pid.1");
      box.allot("preempt", job, "--reason", "\033[2Jloud").exits(0);
      long pid = Long.parseLong(box.awaitLine("pid.2"));

      Running drain =
          box.allot("node", "drain", "here", "--deadline", "0s", "--reason", "new fan", "--wait");
      assertThat(drain.result()).isEqualTo("node here is drained (new fan)");
      assertThat(Sandbox.isRunning(pid)).isFalse();
      assertThat(box.allot("why", job).result()).contains("\\u001b[2Jloud", "drained: new fan");

      assertThat(box.allot("node", "remove", "here").result()).isEqualTo("node here is removed");
      up.says("restart its agent to join again");
      assertThat(box.client().nodes().nodes()).isEmpty();
    }
  }
}
