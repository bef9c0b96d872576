package dev.allot.bench;

import dev.allot.core.Scheduler;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Nodes of 64 cores and 256 GiB under a tree of fan-out 10, with as many jobs as nodes, each asking
 * for 128 cores in tasks of one of six shapes.
 */
final class Workload {
  static final String CLAIMANT = "vip";

  private static final long GIB = 1L << 30;
  private static final List<Resources> SHAPES =
      List.of(size(1, 2), size(1, 4), size(2, 8), size(4, 8), size(2, 16), size(8, 32));

  private final int nodes;
  private final List<String> leaves = new ArrayList<>();
  private final Map<String, QueueSpec> queues = new HashMap<>();
  private final Random random;

  Workload(int nodes, int depth, long seed) {
    this.nodes = nodes;
    this.random = new Random(seed);
    addChildren("", depth);
    queues.put(
        CLAIMANT,
        new QueueSpec(
            Map.of(Resources.CPU, new Quantity.Absolute(nodes * 32_000L)),
            Map.of(),
            1,
            null,
            null,
            null,
            PreemptionSpec.INHERIT));
  }

  static Resources size(int cores, int gibibytes) {
    return new Resources(Map.of(Resources.CPU, 1000L * cores, Resources.MEMORY, gibibytes * GIB));
  }

  /** With its nodes and queues, and no jobs. */
  Scheduler emptyCluster() {
    Scheduler scheduler = new Scheduler();
    IntStream.range(0, nodes)
        .forEach(node -> scheduler.joinNode(0, new NodeSpec("n" + node, size(64, 256), Map.of())));
    scheduler.configure(0, new QueueConfig(QueueSpec.PLAIN, queues), /* force= */ false);
    return scheduler;
  }

  /** Each job asks for {@code cores} in all. */
  void submitJobs(Scheduler scheduler, int cores) {
    for (int job = 0; job < nodes; job++) {
      Resources shape = SHAPES.get(random.nextInt(SHAPES.size()));
      int count = (int) (cores * 1000L / shape.get(Resources.CPU));
      scheduler.submit(
          0,
          JobSpec.builder("job")
              .queue(leaves.get(job % leaves.size()))
              .resources(shape)
              .count(count)
              .build());
    }
  }

  private void addChildren(String prefix, int depth) {
    for (int child = 0; child < 10; child++) {
      String path = prefix + "q" + child;
      queues.put(
          path,
          new QueueSpec(
              Map.of(), Map.of(), 1 + child % 3, null, null, null, PreemptionSpec.INHERIT));
      if (depth > 1) {
        addChildren(path + "/", depth - 1);
      } else {
        leaves.add(path);
      }
    }
  }
}
