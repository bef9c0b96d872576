package dev.allot.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.allot.agent.storage.csi.CsiConfig;
import dev.allot.api.format.Document;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.QueueFile;
import dev.allot.core.Scheduler;
import dev.allot.core.job.JobSpec;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every YAML block and example file goes to the reader that its keys call for. */
class YamlExamplesTest {
  private static final List<String> SCENARIO_KEYS = List.of("nodes", "jobs", "changes", "expect");

  private static final String CLUSTER =
      """
      nodes: [{name: node, count: 100, resources: {cpu: 64, memory: 1Ti, disk: 8Ti, gpu: 8}}]
      """;

  @TestFactory
  List<DynamicTest> everyExampleIsAccepted() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Page page : Page.all()) {
      for (FencedCodeBlock block : page.find(FencedCodeBlock.class)) {
        if (block.getInfo().startsWith("yaml") && !block.getInfo().endsWith(" skip")) {
          tests.add(dynamicTest(page.place(block), () -> check(block.getLiteral())));
        }
      }
    }
    for (Path file : Page.files("examples", ".yaml")) {
      tests.add(dynamicTest("examples/" + file.getFileName(), () -> check(Page.contents(file))));
    }
    assertThat(tests).hasSizeGreaterThan(10);
    return tests;
  }

  private static void check(String yaml) {
    Mapping file = document(yaml);
    Set<String> keys = file.entries().keySet();
    if (keys.contains("providers")) {
      assertThat(CsiConfig.readAll(file)).isNotEmpty();
    } else if (!Collections.disjoint(keys, SCENARIO_KEYS)) {
      assertThat(Simulation.run(ScenarioFile.read(file), Simulation.Observer.NONE).failures())
          .isEmpty();
    } else if (keys.contains("queues")) {
      assertThat(largeCluster().configure(0, QueueFile.read(file), /* force= */ false)).isEmpty();
    } else {
      submit(JobFile.read(file, "alice"));
    }
  }

  /** A job that the scheduler refuses throws. */
  private static void submit(JobFile job) {
    JobSpec spec = job.spec();
    Scheduler scheduler = largeCluster();
    String queues =
        "queues: {'%s': {guarantee: {cpu: 100%%, memory: 100%%, gpu: 100%%}}}"
            .formatted(spec.queue());
    scheduler.configure(0, QueueFile.read(document(queues)), false);
    job.volumes().stream()
        .filter(volume -> volume.bytes() == 0)
        .forEach(volume -> scheduler.addVolume(0, volume.name(), spec.queue(), 1 << 20));
    scheduler.submit(0, spec);
    assertThat(scheduler.jobs()).hasSize(1);
  }

  private static Scheduler largeCluster() {
    Scheduler scheduler = new Scheduler();
    ScenarioFile.read(document(CLUSTER)).nodes().forEach(node -> scheduler.joinNode(0, node));
    return scheduler;
  }

  private static Mapping document(String yaml) {
    return Document.read(yaml.getBytes(UTF_8), JobFile.MAX_BYTES);
  }
}
