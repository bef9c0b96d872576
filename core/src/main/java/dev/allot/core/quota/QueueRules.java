package dev.allot.core.quota;

import dev.allot.core.Refusal;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Queue;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;

/** Checks a new queue tree whole, against itself and against the live cluster. */
public final class QueueRules {
  private QueueRules() {}

  /** Returns what {@code force} overrode. */
  public static List<String> check(QueueConfig config, Cluster cluster, boolean force) {
    Resources capacity = cluster.nodes().totalResources();
    NavigableMap<String, QueueSpec> paths = config.withImpliedParents();
    Quotas quotas = Quotas.forChecking(config, capacity);
    paths.reversed().keySet().forEach(path -> checkQuota(path, quotas.of(path)));
    checkBusyLeavesStay(paths, cluster);

    Quotas inForce = Quotas.inForce(config, capacity);
    List<Refusal> risks = new ArrayList<>();
    if (!force || cluster.nodes().size() > 0) {
      findExcessGuarantees(inForce, capacity, risks);
    }
    paths.keySet().forEach(path -> findLimitsBelowUse(path, inForce.of(path), cluster, risks));
    if (!force && !risks.isEmpty()) {
      throw risks.getFirst();
    }
    return risks.stream().map(Refusal::getMessage).toList();
  }

  private static void checkQuota(String path, Quotas.Quota quota) {
    quota
        .stated()
        .forEach(
            (name, stated) -> {
              if (quota.ofChildren().get(name) > stated) {
                throw new Refusal(
                    Refusal.Kind.INVALID,
                    List.of("queues", path, "guarantee", name),
                    "the children of '%s' are guaranteed %s %s, more than its own %s"
                        .formatted(
                            path,
                            Units.format(name, quota.ofChildren().get(name)),
                            name,
                            Units.format(name, stated)));
              }
            });
    Resources guarantee = quota.guarantee();
    quota
        .limit()
        .forEach(
            (name, limit) -> {
              if (guarantee.get(name) > limit) {
                throw new Refusal(
                    Refusal.Kind.INVALID,
                    List.of("queues", path, "limit", name),
                    "'%s' is guaranteed %s %s%s, more than its limit of %s"
                        .formatted(
                            path,
                            Units.format(name, guarantee.get(name)),
                            name,
                            quota.stated().containsKey(name) ? "" : " through its children",
                            Units.format(name, limit)));
              }
            });
  }

  private static void checkBusyLeavesStay(NavigableMap<String, QueueSpec> paths, Cluster cluster) {
    for (Queue leaf : cluster.queues().leaves()) {
      int jobs = leaf.jobCount();
      String below = paths.ceilingKey(leaf.path() + "/");
      boolean gainsChildren = below != null && below.startsWith(leaf.path() + "/");
      if (jobs + leaf.volumes() > 0 && (gainsChildren || !paths.containsKey(leaf.path()))) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            below != null && gainsChildren ? List.of("queues", below) : List.of("queues"),
            "queue '%s' has %s, so it cannot %s; keep it until they are gone"
                .formatted(
                    leaf.path(),
                    jobs > 0
                        ? Words.count(jobs, "unfinished job")
                        : Words.count(leaf.volumes(), "volume"),
                    gainsChildren ? "get children" : "be removed"));
      }
    }
  }

  private static void findExcessGuarantees(Quotas quotas, Resources capacity, List<Refusal> risks) {
    quotas
        .of(QueueConfig.ROOT)
        .guarantee()
        .amounts()
        .forEach(
            (name, total) -> {
              if (total > capacity.get(name)) {
                risks.add(
                    new Refusal(
                        Refusal.Kind.NEEDS_FORCE,
                        List.of("queues"),
                        "the guarantees add up to %s %s, but the cluster has %s"
                            .formatted(
                                Units.format(name, total),
                                name,
                                Units.format(name, capacity.get(name)))));
              }
            });
  }

  private static void findLimitsBelowUse(
      String path, Quotas.Quota quota, Cluster cluster, List<Refusal> risks) {
    Queue live = cluster.queues().find(path);
    Resources use =
        live == null
            ? Resources.NONE
            : cluster
                .dimensions()
                .resources(live.account()::use)
                .plus(Resources.of(Resources.DISK, live.volumeBytes()));
    quota
        .limit()
        .forEach(
            (name, limit) -> {
              if (use.get(name) > limit) {
                risks.add(
                    new Refusal(
                        Refusal.Kind.NEEDS_FORCE,
                        List.of("queues", path, "limit", name),
                        "'%s' uses %s %s, more than its new limit of %s; it will start nothing more until it is under it"
                            .formatted(
                                path,
                                Units.format(name, use.get(name)),
                                name,
                                Units.format(name, limit))));
              }
            });
  }
}
