package dev.allot.bench.scheduling;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.Policy;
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
import java.util.stream.Stream;

/**
 * Equal nodes, a tree of queues and as many jobs as nodes, in no scheduler's terms. The queue
 * {@link #CLAIMANT} stands idle beside the tree, and is owed half the cluster.
 *
 * @param queues the top of the tree
 */
public record Workload(int nodes, List<Branch> queues, List<Job> jobs) {
  public static final String CLAIMANT = "vip";

  private static final int ZONES = 20;
  private static final int MODELS = 3;
  private static final List<Size> SIX_SIZES =
      List.of(
          new Size(1, 2),
          new Size(1, 4),
          new Size(2, 8),
          new Size(4, 8),
          new Size(2, 16),
          new Size(8, 32));

  /** A queue, with {@code share} as its part of the tree by weight. */
  public record Branch(String path, int weight, double share, List<Branch> children) {
    String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }

    Stream<Branch> andBelow() {
      return Stream.concat(Stream.of(this), children.stream().flatMap(Branch::andBelow));
    }
  }

  /** Tasks of one size. */
  public record Job(String queue, Size size, int count, Map<String, String> constraints) {
    JobSpec spec() {
      return JobSpec.builder("job")
          .queue(queue)
          .resources(size.resources())
          .count(count)
          .constraints(Constraints.exactly(constraints))
          .build();
    }
  }

  /** How a workload differs from the plain one. */
  public enum Variant {
    PLAIN,
    MANY_SIZES,
    DEEP_TREE,
    CONSTRAINTS
  }

  /** Each job asks for {@code coresPerJob} in all, so 128 makes twice the cluster. */
  public static Workload of(Variant variant, int nodes, int coresPerJob, long seed) {
    List<Branch> queues =
        variant == Variant.DEEP_TREE
            ? branches("", 1, 3, 6)
            : branches("", 1, 10, nodes < 10_000 ? 2 : 3);
    List<Branch> leaves = leavesOf(queues);
    Random random = new Random(seed);
    List<Job> jobs = new ArrayList<>();
    for (int job = 0; job < nodes; job++) {
      Size size =
          variant == Variant.MANY_SIZES
              ? new Size(1 + random.nextInt(16), 1 + random.nextInt(64))
              : SIX_SIZES.get(random.nextInt(SIX_SIZES.size()));
      Map<String, String> constraints = new HashMap<>();
      if (variant == Variant.CONSTRAINTS) {
        constraints.putAll(labelsOf(random.nextInt(nodes)));
        List.of("zone", "model").stream()
            .filter(_ -> random.nextBoolean())
            .forEach(constraints::remove);
      }
      jobs.add(
          new Job(
              leaves.get(job % leaves.size()).path(),
              size,
              coresPerJob / size.cores(),
              constraints));
    }
    return new Workload(nodes, queues, jobs);
  }

  public static NodeSpec node(int index) {
    return new NodeSpec(nodeName(index), Size.NODE.resources(), labelsOf(index));
  }

  static String nodeName(int index) {
    return "n" + index;
  }

  /** The tree as Allot takes it. Jobs share a leaf fairly, as they do in FairScheduler. */
  public QueueConfig queueConfig() {
    Map<String, QueueSpec> specs = new HashMap<>();
    queues.stream()
        .flatMap(Branch::andBelow)
        .forEach(queue -> specs.put(queue.path(), spec(Map.of(), queue.weight())));
    specs.put(
        CLAIMANT,
        spec(Map.of(Resources.CPU, new Quantity.Absolute(500L * nodes * Size.NODE.cores())), 1));
    return new QueueConfig(QueueSpec.PLAIN, specs);
  }

  List<Branch> leaves() {
    return leavesOf(queues);
  }

  /** YARN owes by weight, so there the claimant weighs as much as the whole tree. */
  Branch claimant() {
    return new Branch(CLAIMANT, queues.stream().mapToInt(Branch::weight).sum(), 0, List.of());
  }

  private static QueueSpec spec(Map<String, Quantity> guarantee, int weight) {
    return new QueueSpec(
        guarantee, Map.of(), weight, Policy.FAIR, null, null, PreemptionSpec.INHERIT);
  }

  private static Map<String, String> labelsOf(int node) {
    return Map.of("zone", "z" + node % ZONES, "model", "m" + node % MODELS);
  }

  private static List<Branch> leavesOf(List<Branch> queues) {
    return queues.stream()
        .flatMap(Branch::andBelow)
        .filter(queue -> queue.children().isEmpty())
        .toList();
  }

  private static List<Branch> branches(String prefix, double share, int fanOut, int depth) {
    int[] weights =
        IntStream.range(0, depth == 0 ? 0 : fanOut).map(child -> 1 + child % 3).toArray();
    List<Branch> branches = new ArrayList<>();
    for (int child = 0; child < weights.length; child++) {
      String path = prefix + "q" + child;
      double part = share * weights[child] / IntStream.of(weights).sum();
      branches.add(
          new Branch(path, weights[child], part, branches(path + "/", part, fanOut, depth - 1)));
    }
    return branches;
  }
}
