package dev.allot.api.format;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads and writes queue files. Relations between queues are the scheduler's to check. */
public final class QueueFile {
  public static final int MAX_BYTES = 4 << 20;

  /** The top-level keys. */
  public static final List<String> KEYS =
      List.of(
          "queues",
          "preemption",
          "policy",
          "usage_half_life",
          "defaults",
          "access",
          "on_lost_node");

  private static final List<String> QUEUE_KEYS =
      List.of(
          "guarantee",
          "limit",
          "weight",
          "preemption",
          "policy",
          "usage_half_life",
          "defaults",
          "access",
          "dedicated_nodes",
          "on_lost_node");
  private static final long MAX_WEIGHT = 1_000_000_000_000L;

  private QueueFile() {}

  public static Mapping document(byte[] bytes) {
    return Document.read(bytes, MAX_BYTES);
  }

  /** A whole file. The caller reads {@code otherKeys} itself; any further key is refused. */
  public static QueueConfig read(Mapping file, String... otherKeys) {
    file.allowOnly(KEYS, otherKeys);
    QueueConfig config =
        new QueueConfig(queue(file), file.get("queues").map(QueueFile::queues).orElse(Map.of()));
    if (config.withImpliedParents().size() > QueueConfig.MAX_QUEUES) {
      throw tooManyQueues(file.require("queues"));
    }
    Set<String> resources = resourceNames(config.root());
    config.queues().values().forEach(queue -> resources.addAll(resourceNames(queue)));
    if (resources.size() > ResourceNames.MAX_NAMES) {
      throw file.error("names more than the limit of " + ResourceNames.MAX_NAMES + " resources");
    }
    return config;
  }

  /** What stands under {@code queues}: entries by path. */
  public static Map<String, QueueSpec> queues(Value value) {
    Map<String, Value> entries = value.mapping().entries();
    if (entries.size() > QueueConfig.MAX_QUEUES) {
      throw tooManyQueues(value);
    }
    Map<String, QueueSpec> queues = new LinkedHashMap<>();
    entries.forEach(
        (path, entry) ->
            queues.put(
                Fields.queuePath(path, entry), queue(entry.mapping().allowOnly(QUEUE_KEYS))));
    return queues;
  }

  /** Maps and plain values which, written as JSON or YAML, read back to an equal configuration. */
  public static Map<String, Object> toTree(QueueConfig config) {
    Map<String, Object> queues = new TreeMap<>();
    config.queues().forEach((path, queue) -> queues.put(path, toTree(queue).toMap()));
    return toTree(config.root()).put("queues", queues).toMap();
  }

  private static QueueSpec queue(Mapping keys) {
    return new QueueSpec(
        keys.get("guarantee").map(Fields::quantities).orElse(Map.of()),
        keys.get("limit").map(Fields::quantities).orElse(Map.of()),
        keys.get("weight").map(weight -> weight.number(0, MAX_WEIGHT)).orElse(1.0),
        keys.get("policy").map(policy -> policy.choice(Policy.class)).orElse(null),
        keys.get("usage_half_life").map(QueueFile::halfLife).orElse(null),
        keys.get("defaults").map(QueueFile::defaults).orElse(null),
        keys.get("preemption").map(PreemptionKeys::read).orElse(PreemptionSpec.INHERIT),
        keys.get("access").map(AccessKeys::read).orElse(QueueAccess.INHERIT),
        keys.get("dedicated_nodes").map(QueueFile::dedicatedNodes).orElse(null),
        keys.get("on_lost_node").map(choice -> choice.choice(OnLostNode.class)).orElse(null));
  }

  private static Constraints dedicatedNodes(Value value) {
    Constraints labels = ConstraintKeys.read(value);
    if (labels.equals(Constraints.NONE)) {
      throw value.error("must name a label, as in {rack: a} or {node: [n1, n2]}");
    } else if (labels.spreads()) {
      throw value.error("at_most is for jobs; here, say which values a label may have");
    }
    return labels;
  }

  private static long halfLife(Value value) {
    long halfLife = value.duration();
    if (halfLife == 0) {
      throw value.error("must be above 0; leave it out to ignore past use");
    }
    return halfLife;
  }

  private static Resources defaults(Value value) {
    Resources defaults = Fields.resources(value);
    if (defaults.equals(Resources.NONE)) {
      throw value.error("must ask for something, as in {cpu: 1}; leave it out to inherit");
    }
    return defaults;
  }

  private static Set<String> resourceNames(QueueSpec queue) {
    Set<String> names = new HashSet<>(queue.guarantee().keySet());
    names.addAll(queue.limit().keySet());
    if (queue.defaults() != null) {
      names.addAll(queue.defaults().names());
    }
    return names;
  }

  private static InputException tooManyQueues(Value queues) {
    return queues.error("has more than the limit of " + QueueConfig.MAX_QUEUES + " queues");
  }

  private static Tree toTree(QueueSpec queue) {
    return new Tree()
        .put("guarantee", toTree(queue.guarantee()))
        .put("limit", toTree(queue.limit()))
        .put("weight", queue.weight() == 1 ? null : queue.weight())
        .put("policy", queue.policy())
        .putDuration("usage_half_life", queue.usageHalfLife())
        .put("defaults", queue.defaults() == null ? null : Fields.toTree(queue.defaults()))
        .put("preemption", PreemptionKeys.toTree(queue.preemption()))
        .put("access", AccessKeys.toTree(queue.access()))
        .put(
            "dedicated_nodes",
            queue.dedicatedNodes() == null ? null : ConstraintKeys.toTree(queue.dedicatedNodes()))
        .put("on_lost_node", queue.onLostNode());
  }

  private static Map<String, String> toTree(Map<String, Quantity> quantities) {
    Map<String, String> tree = new TreeMap<>();
    quantities.forEach((name, quantity) -> tree.put(name, Amounts.exact(name, quantity)));
    return tree;
  }
}
