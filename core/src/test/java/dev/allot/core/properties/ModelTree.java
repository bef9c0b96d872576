package dev.allot.core.properties;

import dev.allot.core.job.Constraints;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** A queue file, read in the plainest way. */
final class ModelTree {
  static final String ROOT = "root";

  private final QueueConfig config;
  private final Map<String, QueueSpec> specs;

  ModelTree(QueueConfig config) {
    this.config = config;
    this.specs = config.withImpliedParents();
  }

  Map<String, Constraints> dedications() {
    Map<String, Constraints> byQueue = new HashMap<>();
    config.queues().forEach((path, spec) -> byQueue.compute(path, (_, _) -> spec.dedicatedNodes()));
    return byQueue;
  }

  static boolean isWithin(String path, String level) {
    return level.equals(ROOT)
        || (path.startsWith(level)
            && (path.length() == level.length() || path.charAt(level.length()) == '/'));
  }

  /** From the top down. */
  static List<String> levels(String leaf) {
    List<String> levels = new ArrayList<>();
    for (String level = leaf; !level.equals(ROOT); level = QueueConfig.parentOf(level)) {
      levels.addFirst(level);
    }
    return levels;
  }

  /** The levels of {@code leaf} below its fork with {@code other}, from the top down. */
  static List<String> side(String leaf, String other) {
    return levels(leaf).stream().filter(level -> !isWithin(other, level)).toList();
  }

  Set<String> paths() {
    return specs.keySet();
  }

  List<String> children(String parent) {
    return specs.keySet().stream()
        .filter(path -> QueueConfig.parentOf(path).equals(parent))
        .toList();
  }

  long guarantee(String path, String resource) {
    Quantity stated = path.equals(ROOT) ? null : specs.get(path).guarantee().get(resource);
    return stated != null
        ? stated.resolve(0)
        : children(path).stream().mapToLong(child -> guarantee(child, resource)).sum();
  }

  long limit(String path, String resource) {
    Quantity stated = path.equals(ROOT) ? null : specs.get(path).limit().get(resource);
    return stated == null ? Long.MAX_VALUE / 2 : stated.resolve(0);
  }

  PreemptionSettings settings(String path) {
    return path.equals(ROOT)
        ? PreemptionSettings.DEFAULTS.overriddenBy(config.root().preemption())
        : settings(QueueConfig.parentOf(path)).overriddenBy(specs.get(path).preemption());
  }

  Map<String, Double> shares(String resource, long capacity, ToLongFunction<String> demandOfLeaf) {
    Map<String, Double> shares = new HashMap<>();
    divide(
        ROOT,
        (double) capacity,
        resource,
        path -> Math.min(capacity, cap(path, resource, demandOfLeaf)),
        shares);
    return shares;
  }

  /** Finds the ratio by bisection. */
  private void divide(
      String parent,
      double share,
      String resource,
      ToLongFunction<String> cap,
      Map<String, Double> into) {
    into.put(parent, Math.abs(share - Math.rint(share)) < 1e-6 ? Math.rint(share) : share);
    record Child(String path, double weight, double guarantee, double cap) {
      double at(double ratio) {
        return Math.min(cap, Math.max(guarantee, weight * ratio));
      }
    }
    List<Child> children =
        children(parent).stream()
            .map(
                path ->
                    new Child(
                        path,
                        specs.get(path).weight(),
                        (double) guarantee(path, resource),
                        (double) cap.applyAsLong(path)))
            .toList();
    double low = 0;
    double high = 1e7;
    for (int step = 0; step < 70 && !children.isEmpty(); step++) {
      double middle = (low + high) / 2;
      double sum = 0;
      for (Child child : children) {
        sum += child.at(middle);
      }
      low = sum <= share + 1e-8 ? middle : low;
      high = sum <= share + 1e-8 ? high : middle;
    }
    for (Child child : children) {
      divide(child.path(), child.at(low), resource, cap, into);
    }
  }

  private long cap(String path, String resource, ToLongFunction<String> demand) {
    List<String> children = children(path);
    long wanted =
        children.isEmpty()
            ? demand.applyAsLong(path)
            : children.stream().mapToLong(child -> cap(child, resource, demand)).sum();
    return Math.min(wanted, limit(path, resource));
  }
}
