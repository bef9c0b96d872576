package dev.allot.core.properties;

import dev.allot.core.Millis;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.VolumeUse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Small queue trees, nodes and jobs, dense enough that they often collide. */
final class RandomInputs {
  private static final List<List<String>> SHAPES =
      List.of(
          List.of("a"),
          List.of("a", "b"),
          List.of("a", "b", "c"),
          List.of("a/x", "a/y", "b"),
          List.of("a/x", "a/y", "b/x", "b/y/m", "b/y/n"));

  private final Random random;
  private final List<String> leaves;
  private final boolean gpus;
  private final boolean timeLimits;

  RandomInputs(Random random) {
    this.random = random;
    this.leaves = oneOf(SHAPES);
    this.gpus = chance(0.4);
    this.timeLimits = chance(0.3);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  long seconds(int most) {
    return (1 + random.nextInt(most)) * Millis.SECOND;
  }

  QueueConfig tree() {
    Map<String, QueueSpec> queues = new HashMap<>();
    for (String leaf : leaves) {
      for (String level : ModelTree.levels(leaf)) {
        boolean isLeaf = level.equals(leaf);
        queues.put(
            level,
            new QueueSpec(
                chance(isLeaf ? 0.6 : 0.2) ? quantities(isLeaf ? 1 : 6, 6) : Map.of(),
                chance(0.25) ? quantities(isLeaf ? 4 : 6, 8) : Map.of(),
                oneOf(List.of(0.0, 1.0, 1.0, 1.0, 2.0, 3.0)),
                oneOf(List.of(Policy.FIFO, Policy.FIFO, Policy.FAIR, Policy.SHORT_FIRST)),
                chance(0.1) ? seconds(300) : null,
                null,
                chance(0.3) ? settings() : PreemptionSpec.INHERIT,
                QueueAccess.INHERIT,
                chance(0.03) ? Constraints.exactly(Map.of("rack", "r2")) : null,
                chance(0.2) ? OnLostNode.REPLACE : null));
      }
    }
    long fairShareTimeout = oneOf(List.of(0L, 0L, 20 * Millis.SECOND, Millis.NEVER));
    PreemptionSpec top =
        new PreemptionSpec(
            null,
            null,
            null,
            null,
            fairShareTimeout,
            oneOf(List.of(1.0, 1.0, 0.8)),
            null,
            null,
            null,
            chance(0.3) ? seconds(60) : null);
    return new QueueConfig(
        new QueueSpec(Map.of(), Map.of(), 1, null, chance(0.1) ? seconds(300) : null, null, top),
        queues);
  }

  NodeSpec node(String name) {
    Map<String, Long> amounts =
        Map.of(
            "cpu",
            1000L * (2 + random.nextInt(7)),
            "memory",
            1000L * (4 + random.nextInt(9)),
            "gpu",
            gpus ? 1000L * random.nextInt(5) : 0);
    return new NodeSpec(
        name,
        new Resources(amounts),
        chance(0.9) ? Map.of("rack", oneOf(List.of("r1", "r2"))) : Map.of());
  }

  /** It may follow one of the {@code earlier} jobs. */
  JobSpec job(String name, List<Long> earlier) {
    boolean gang = chance(0.25);
    boolean service = !gang && chance(0.15);
    Map<String, Long> amounts =
        Map.of(
            "cpu",
            1000L * random.nextInt(1, 5),
            "memory",
            chance(0.6) ? 1000L * random.nextInt(1, 5) : 0,
            "gpu",
            gpus && chance(0.4) ? oneOf(List.of(1000L, 1000L, 2000L, 300L, 600L)) : 0L);
    return JobSpec.builder(name)
        .queue(oneOf(leaves))
        .user(oneOf(List.of("u", "v")))
        .resources(new Resources(amounts))
        .count(gang ? random.nextInt(2, 4) : oneOf(List.of(1, 1, 2, 3, 5)))
        .gang(gang)
        .same(gang && chance(0.3) ? "rack" : null)
        .tier(chance(0.15) ? Tier.PRODUCTION : chance(0.1) ? Tier.REVOCABLE : Tier.STANDARD)
        .priority(oneOf(List.of(0, 0, 0, 1, 2)))
        .timeLimit(timeLimits && !service && chance(0.7) ? seconds(200) : Millis.NEVER)
        .constraints(chance(0.25) ? constraints() : Constraints.NONE)
        .kind(service ? JobKind.SERVICE : JobKind.BATCH)
        .minAvailable(service && chance(0.5) ? 1 : null)
        .maxRunning(!gang && !service && chance(0.1) ? random.nextInt(1, 3) : 0)
        .hold(chance(0.03))
        .after(
            !earlier.isEmpty() && chance(0.1)
                ? List.of(new Dependency(oneOf(earlier), oneOf(List.of(Dependency.On.values()))))
                : List.of())
        .retries(random.nextInt(3))
        .requeue(service || chance(0.9))
        .volumes(
            chance(0.15)
                ? List.of(new VolumeUse(name + oneOf(List.of("", "-{task}")), 1))
                : List.of())
        .build();
  }

  private Constraints constraints() {
    Constraints.Rule one = new Constraints.Rule(List.of(), List.of(), 1);
    Constraints.Rule two = new Constraints.Rule(List.of(), List.of(), 2);
    return new Constraints(
        oneOf(
            List.of(
                Map.of("rack", Constraints.Rule.anyOf(List.of("r1"))),
                Map.of("node", Constraints.Rule.anyOf(List.of("n0", "n2"))),
                Map.of("rack", new Constraints.Rule(List.of(), List.of("r2"), 0)),
                Map.of("rack", one),
                Map.of("node", one),
                Map.of("node", one, "rack", two))));
  }

  private Map<String, Quantity> quantities(int least, int spread) {
    Map<String, Quantity> quantities = new HashMap<>();
    for (String resource : Model.RESOURCES) {
      if (chance(resource.equals("cpu") ? 0.8 : 0.3) && (gpus || !resource.equals("gpu"))) {
        quantities.put(resource, new Quantity.Absolute(1000L * (least + random.nextInt(spread))));
      }
    }
    return quantities;
  }

  private PreemptionSpec settings() {
    return new PreemptionSpec(
        chance(0.1) ? false : null,
        chance(0.1) ? false : null,
        chance(0.3) ? seconds(30) : null,
        chance(0.3) ? seconds(30) : null,
        chance(0.1) ? Millis.NEVER : null,
        null,
        chance(0.4) ? seconds(60) : null,
        chance(0.4) ? seconds(60) : null,
        null,
        null);
  }
}
