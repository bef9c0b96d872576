package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Endpoint;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands that lead to the web page and the report. The server's tests drive both. */
class WebIT {
  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
  }

  @Test
  void upPrintsALinkWithATokenOfItsOwn() throws IOException {
    Running up = box.up();
    Endpoint server = box.endpoint();
    Sandbox.await().until(() -> up.out().contains("Token"));

    String start = server.url() + "/#token=";
    assertThat(up.out()).contains(start).doesNotContain(server.token());
    String token =
        up.out()
            .substring(up.out().indexOf(start) + start.length())
            .lines()
            .findFirst()
            .orElseThrow();
    assertThat(box.allot(Map.of("ALLOT_TOKEN", token), "nodes").result()).contains("here");
  }

  @Test
  void simWritesAReportButNeverOverItsScenario() throws IOException {
    String scenario = "{about: Two cores., nodes: [{name: a, resources: {cpu: 2}}]}";
    box.write("run.yaml", scenario);

    box.allot("sim", "run.yaml", "--html", "run.html").exits(0);
    box.allot("sim", "run.yaml", "--html", "run.yaml").exits(2).says("read by this run");
    box.allot("sim", "run.yaml", "--html", "out", "--events", "./out").exits(2).says("both name");

    assertThat(box.file("run.html")).content().startsWith("<!doctype html>").contains("Two cores.");
    assertThat(box.file("run.yaml")).hasContent(scenario);
  }
}
