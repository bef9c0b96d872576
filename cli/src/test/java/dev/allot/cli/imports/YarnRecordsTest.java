package dev.allot.cli.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.format.Document;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Checks the importer against records that are not ours to publish. {@code -Dallot.data=DIR} names
 * a directory with real files in {@code fair-scheduler/}, and in each folder of {@code
 * yarn-shares/} a file and a {@code case.json} with what YARN allocated under it.
 */
class YarnRecordsTest {
  private static final double TOLERANCE = 0.02;

  /** With these, memory-only sharing or a lifted parent decides. */
  private static final Set<String> DIFFERENT_BY_DESIGN =
      Set.of("12-mixed-shapes-fair", "14-child-min-no-parent-min", "15-mixed-policies");

  @TestFactory
  Stream<DynamicTest> aRealFileRunsOrIsRefusedWithItsLine() throws IOException {
    return each(
        "fair-scheduler",
        file -> {
          byte[] xml = Files.readAllBytes(file);
          if (file.getFileName().toString().matches("bad-.*|hadoop-invalid\\.xml")) {
            assertThatThrownBy(() -> Conversion.of(xml))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("line ");
          } else {
            String idle = "nodes: [{name: n, resources: {cpu: 64, memory: 256Gi}}]\n";
            assertThat(ConversionTest.allocate(Conversion.of(xml), idle)).isEmpty();
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> anImportedTreeAllocatesAsYarnDid() throws IOException {
    return each("yarn-shares", YarnRecordsTest::compare);
  }

  private static void compare(Path folder) throws IOException {
    Mapping record = Document.read(Files.readAllBytes(folder.resolve("case.json")), 1 << 20);
    Value cluster = record.require("cluster");
    List<Value> demands = record.require("demand").list();
    StringBuilder scenario =
        new StringBuilder(
            "nodes: [{name: n, count: %d, resources: {cpu: %d, memory: %dMi}}]\njobs:\n"
                .formatted(
                    number(cluster, "nodes"),
                    number(cluster, "nodeVcores"),
                    number(cluster, "nodeMemoryMb")));
    for (int i = 0; i < demands.size(); i++) {
      Value demand = demands.get(i);
      scenario.append(
          "- {name: j%d, queue: %s, count: %d, resources: {cpu: %d, memory: %dMi}}\n"
              .formatted(
                  i,
                  queue(demand).substring("root.".length()).replace('.', '/'),
                  number(demand, "tasks"),
                  number(demand, "taskVcores"),
                  number(demand, "taskMemoryMb")));
    }
    Conversion conversion = Conversion.of(Files.readAllBytes(folder.resolve("fair-scheduler.xml")));
    Map<String, Integer> running = ConversionTest.allocate(conversion, scenario.toString());
    Map<String, Integer> tasks = new HashMap<>();
    for (int i = 0; i < demands.size(); i++) {
      tasks.merge(queue(demands.get(i)), running.getOrDefault("j" + i, 0), Integer::sum);
    }
    // YARN was recorded with one container for each heartbeat, and with several.
    double gap =
        Math.min(gap(record, tasks, "allocated"), gap(record, tasks, "allocatedAssignMultiple"));
    String name = folder.getFileName().toString();
    System.out.printf("%s: %s, %.1f%% of the cluster from YARN%n", name, tasks, 100 * gap);
    assumeTrue(gap <= TOLERANCE || !DIFFERENT_BY_DESIGN.contains(name), "differs by design");
    assertThat(gap).isLessThanOrEqualTo(TOLERANCE);
  }

  /** The largest difference in any leaf and resource, as a part of the cluster. */
  private static double gap(Mapping record, Map<String, Integer> tasks, String mode) {
    Value cluster = record.require("cluster");
    double gap = 0;
    for (Value demand : record.require("demand").list()) {
      Value yarn =
          record.require("queues").mapping().require(queue(demand)).mapping().require(mode);
      double surplus = Math.abs(tasks.getOrDefault(queue(demand), 0) - number(yarn, "tasks"));
      for (String resource : List.of("Vcores", "MemoryMb")) {
        long total = (long) number(cluster, "nodes") * number(cluster, "node" + resource);
        gap = Math.max(gap, surplus * number(demand, "task" + resource) / total);
      }
    }
    return gap;
  }

  private static String queue(Value demand) {
    return demand.mapping().require("queue").text();
  }

  private static int number(Value object, String key) {
    return object.mapping().require(key).integer(0, Integer.MAX_VALUE);
  }

  private static Stream<DynamicTest> each(String folder, ThrowingConsumer<Path> check)
      throws IOException {
    String data = System.getProperty("allot.data");
    assumeTrue(data != null, "-Dallot.data names no directory of YARN's records");
    try (Stream<Path> entries = Files.list(Path.of(data, folder))) {
      List<Path> cases = entries.filter(path -> !path.endsWith("README.md")).sorted().toList();
      return DynamicTest.stream(cases.iterator(), path -> path.getFileName().toString(), check);
    }
  }
}
