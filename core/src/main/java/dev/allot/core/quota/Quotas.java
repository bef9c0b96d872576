package dev.allot.core.quota;

import static java.util.Objects.requireNonNull;

import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The guarantees and limits of a queue file as plain amounts. */
public final class Quotas {
  /** Stands in for a resource that no node has yet, so that percentages still compare. */
  private static final long NOMINAL_CAPACITY = 1_000_000_000;

  /**
   * One queue's quota.
   *
   * @param stated the guarantee as written
   * @param ofChildren the sum of its children's guarantees
   */
  public record Quota(Map<String, Long> stated, Resources ofChildren, Map<String, Long> limit) {
    /** What is stated, and the children's sum for every other resource. */
    public Resources guarantee() {
      Map<String, Long> guarantee = new HashMap<>(ofChildren.amounts());
      guarantee.putAll(stated);
      return new Resources(guarantee);
    }

    /** A change in the cluster's size can move a percentage past a fixed amount; the limit wins. */
    public Resources guaranteeWithinLimit() {
      Map<String, Long> guarantee = new HashMap<>(guarantee().amounts());
      guarantee.replaceAll((name, amount) -> Math.min(amount, limit.getOrDefault(name, amount)));
      return new Resources(guarantee);
    }
  }

  private final Map<String, Quota> byPath = new HashMap<>();

  private Quotas(QueueConfig config, Map<String, Long> capacity) {
    Map<String, Resources> sums = new HashMap<>();
    config
        .withImpliedParents()
        .reversed()
        .forEach(
            (path, spec) -> {
              Quota quota =
                  new Quota(
                      resolve(spec.guarantee(), capacity),
                      sums.getOrDefault(path, Resources.NONE),
                      resolve(spec.limit(), capacity));
              byPath.put(path, quota);
              sums.merge(QueueConfig.parentOf(path), quota.guarantee(), Resources::plus);
            });
    byPath.put(
        QueueConfig.ROOT,
        new Quota(Map.of(), sums.getOrDefault(QueueConfig.ROOT, Resources.NONE), Map.of()));
  }

  /** A percentage of a resource that no node has is left out: it neither covers nor limits. */
  public static Quotas inForce(QueueConfig config, Resources capacity) {
    return new Quotas(config, capacity.amounts());
  }

  /** As {@link #inForce}, but a resource that is only ever given in percentages is kept. */
  static Quotas forChecking(QueueConfig config, Resources capacity) {
    Map<String, Long> assumed = new HashMap<>();
    quantities(config).forEach(entry -> assumed.put(entry.getKey(), NOMINAL_CAPACITY));
    quantities(config)
        .filter(entry -> entry.getValue() instanceof Quantity.Absolute)
        .forEach(entry -> assumed.remove(entry.getKey()));
    assumed.putAll(capacity.amounts());
    return new Quotas(config, assumed);
  }

  /** Every quantity in the file, with its resource's name. */
  public static Stream<Map.Entry<String, Quantity>> quantities(QueueConfig config) {
    return config.queues().values().stream()
        .flatMap(
            spec ->
                Stream.concat(
                    spec.guarantee().entrySet().stream(), spec.limit().entrySet().stream()));
  }

  public Quota of(String path) {
    return requireNonNull(byPath.get(path), path);
  }

  private static Map<String, Long> resolve(
      Map<String, Quantity> quantities, Map<String, Long> capacity) {
    Map<String, Long> amounts = new TreeMap<>();
    quantities.forEach(
        (name, quantity) -> {
          if (quantity instanceof Quantity.Absolute || capacity.containsKey(name)) {
            amounts.put(name, quantity.resolve(capacity.getOrDefault(name, 0L)));
          }
        });
    return amounts;
  }
}
