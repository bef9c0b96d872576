package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimIT {
  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
  }

  @Test
  void theExampleHoldsAndWritesItsEvents() throws IOException {
    String example = Sandbox.CHECKOUT.resolve("examples/scenario.yaml").toString();
    JsonNode report = box.allot("sim", example, "--json", "--events", "events").json();

    assertThat(report.at("/vars/preemptor_tasks_preempted_non_prod").asInt()).isEqualTo(4);
    assertThat(report.at("/jmx/root/PreemptedContainersCummulative").asInt()).isEqualTo(4);
    assertThat(report.at("/snapshot").isObject()).isTrue();
    assertThat(box.file("events"))
        .content()
        .contains(
            "{\"t\":3600,\"type\":\"preempting\",\"job\":\"embed\"",
            "\"reason\":\"guarantee\",\"for_job\":\"train\",\"for_task\":0");
  }

  @Test
  void aFailedCheckIsOneAndABadFileTwo() throws IOException {
    box.write("fails.yaml", "jobs: [{name: a}]\nexpect: [{running: {a: 1}}]");
    box.write("bad.yaml", "nodes: []\nuntill: 1s");

    assertThat(box.allot("sim", "fails.yaml").exits(1).out())
        .contains("FAILED at 0s, line 2: running: expected {a=1} but found {}");
    box.allot("sim", "bad.yaml")
        .exits(2)
        .says("bad.yaml: line 2: untill: unknown key; did you mean 'until'?");
  }

  @Test
  void aHistoryIsReplayedAndTwoQueueFilesAreCompared() throws IOException {
    box.write(
        "log.swf",
        """
        ; MaxProcs: 2
        1 0 0 100 2 -1 -1 2 100 -1 1 1 1 -1 -1 -1 -1 -1
        2 40 0 20 2 -1 -1 2 20 -1 1 2 2 -1 -1 -1 -1 -1
        3 50 0 0 2 -1 -1 2 20 -1 1 2 2 -1 -1 -1 -1 -1
        """);
    box.write("quota.yaml", "queues: {default: {}, owner: {guarantee: {cpu: 2}}}");
    box.write("plain.yaml", "queues: {default: {}, owner: {}}");

    JsonNode result = box.allot("sim", "--swf", "log.swf", "--policy", "fifo", "--json").json();
    String table =
        box.allot(
                "sim",
                "--swf",
                "log.swf",
                "--map",
                "2=owner",
                "--compare",
                "plain.yaml",
                "quota.yaml")
            .exits(0)
            .out();

    assertThat(result.toString())
        .contains(
            "{\"jobs\":2,", "\"mean_wait\":30,", "\"max_wait\":60,\"mean_bounded_slowdown\":2.5,");
    assertThat(table.replaceAll(" +", " "))
        .contains(
            "QUEUE plain.yaml quota.yaml",
            "owner jobs 1 1\n mean wait 1m 0s",
            "lost work - 80.0 cpu-s",
            "Skipped 1 row, the first on line 4: has no run time");
  }
}
