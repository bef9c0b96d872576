package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.quota.Quotas;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live queues, with inherited settings and quota resolved against the cluster's size. */
public final class QueueTree {
  private final Dimensions dimensions;
  private final Queue root = new Queue(QueueConfig.ROOT, null);
  private QueueConfig config = QueueConfig.INITIAL;
  private Map<String, Queue> byPath = Map.of();
  private List<Queue> all = List.of();
  private List<Queue> leaves = List.of();
  private List<Queue> withHistory = List.of();
  private List<Queue> withDedicatedNodes = List.of();
  private boolean followsCapacity;

  QueueTree(Dimensions dimensions) {
    this.dimensions = dimensions;
    configure(config, Resources.NONE, 0);
  }

  public QueueConfig config() {
    return config;
  }

  /**
   * Its guarantee is the sum of the top-level ones, and so names all that is guaranteed anywhere.
   */
  public Queue root() {
    return root;
  }

  /** The root first, and each queue after its parent. */
  public List<Queue> all() {
    return all;
  }

  public List<Queue> leaves() {
    return leaves;
  }

  /** The queues that are ordered by past use. */
  public List<Queue> withHistory() {
    return withHistory;
  }

  List<Queue> withDedicatedNodes() {
    return withDedicatedNodes;
  }

  public @Nullable Queue find(String path) {
    return byPath.get(path);
  }

  void configure(QueueConfig config, Resources capacity, long now) {
    Map<String, Queue> next = new LinkedHashMap<>();
    next.put(QueueConfig.ROOT, root);
    adopt(root, config.root(), new Queue(QueueConfig.ROOT, null));
    config
        .withImpliedParents()
        .forEach(
            (path, spec) -> {
              Queue parent = requireNonNull(next.get(QueueConfig.parentOf(path)));
              Queue queue = byPath.containsKey(path) ? byPath.get(path) : new Queue(path, parent);
              adopt(queue, spec, parent);
              queue.index = next.size();
              queue.history.setHalfLife(
                  requireNonNullElse(parent.spec.usageHalfLife(), Millis.NEVER),
                  now,
                  dimensions.size());
              parent.children.add(queue);
              next.put(path, queue);
            });
    this.config = config;
    byPath = next;
    all = List.copyOf(next.values());
    leaves = all.stream().filter(Queue::isLeaf).toList();
    withHistory = all.stream().filter(queue -> queue.history.isKept()).toList();
    withDedicatedNodes = all.stream().filter(queue -> queue.dedicatedNodes() != null).toList();
    followsCapacity =
        Quotas.quantities(config).anyMatch(entry -> entry.getValue() instanceof Quantity.Percent);
    resolveQuotas(capacity);
  }

  void resize(Supplier<Resources> capacity) {
    if (followsCapacity) {
      resolveQuotas(capacity.get());
    }
  }

  private static void adopt(Queue queue, QueueSpec spec, Queue inheritFrom) {
    queue.children.clear();
    queue.spec = spec;
    queue.settings = inheritFrom.settings.overriddenBy(spec.preemption());
    queue.policy = requireNonNullElse(spec.policy(), inheritFrom.policy);
    queue.defaults = requireNonNullElse(spec.defaults(), inheritFrom.defaults);
    queue.onLostNode = requireNonNullElse(spec.onLostNode(), inheritFrom.onLostNode);
    queue.dedication = spec.dedicatedNodes() == null ? inheritFrom.dedication : queue;
  }

  private void resolveQuotas(Resources capacity) {
    Quotas quotas = Quotas.inForce(config, capacity);
    for (Queue queue : all) {
      Quotas.Quota quota = quotas.of(queue.path());
      queue.guarantee = dimensions.amounts(quota.guaranteeWithinLimit());
      queue.limits =
          quota.limit().entrySet().stream()
              .map(
                  limit ->
                      new Limit(
                          queue,
                          dimensions.of(limit.getKey()),
                          limit.getValue(),
                          limit.getKey().equals(Resources.DISK)))
              .toList();
      queue.limitsInForce =
          queue.lineage().stream().flatMap(level -> level.limits.stream()).toList();
    }
  }
}
