package dev.allot.core.storage;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Room;
import dev.allot.core.placement.Misfit;
import dev.allot.core.resource.Dimensions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a new volume may go so that the jobs waiting for it can run. */
public final class VolumeSites {
  /** One job's need of the volume, and where its other volumes are already. */
  private record Need(
      Job job, int attempts, Set<String> beside, Map<String, Integer> otherTasksByNode) {}

  private final Cluster cluster;

  public VolumeSites(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Reachable nodes: first those that can run most more of the jobs' tasks at once, then the
   * emptiest.
   */
  public List<String> nodesFor(String name) {
    List<Need> needs =
        cluster.volumes().usersOf(name).stream().map(job -> need(job, name)).toList();
    record Site(Node node, int spareSlots) {}
    return cluster.nodes().all().stream()
        .filter(node -> node.isOpen() && needs.stream().allMatch(need -> suits(need, node)))
        .map(
            node ->
                new Site(
                    node, needs.stream().mapToInt(need -> spareSlots(need, node)).min().orElse(0)))
        .sorted(
            Comparator.comparingInt(Site::spareSlots)
                .thenComparingLong(site -> site.node().available().get(Dimensions.CPU))
                .reversed())
        .map(site -> site.node().name())
        .toList();
  }

  private Need need(Job job, String name) {
    boolean shared = job.spec().volumes().stream().anyMatch(use -> !use.differsByTask());
    boolean differs = job.spec().volumes().stream().anyMatch(VolumeUse::differsByTask);
    Set<String> beside = new HashSet<>();
    Map<String, Integer> others = new HashMap<>();
    for (int task = 0; task < (differs ? job.spec().count() : 1); task++) {
      List<Volume> volumes = cluster.volumes().of(job, task);
      Set<String> nodes =
          volumes.stream()
              .filter(volume -> !volume.name().equals(name))
              .flatMap(volume -> Stream.ofNullable(volume.node()))
              .collect(Collectors.toSet());
      if (shared || volumes.stream().anyMatch(volume -> volume.name().equals(name))) {
        beside.addAll(nodes);
      } else {
        nodes.forEach(node -> others.merge(node, 1, Integer::sum));
      }
    }
    return new Need(job, shared ? job.width() : 1, beside, others);
  }

  private boolean suits(Need need, Node node) {
    Job job = need.job();
    int slots = job.spec().gang() ? spareSlots(need, node) : Room.whenEmpty(job, node).slots();
    return Misfit.matches(job, node)
        && slots >= need.attempts()
        && need.beside().stream().allMatch(node.name()::equals)
        && need.otherTasksByNode().keySet().stream()
            .allMatch(other -> sharesDomain(job, node, cluster.nodes().find(other)));
  }

  private static boolean sharesDomain(Job job, Node node, @Nullable Node other) {
    String label = job.spec().same();
    return label == null
        || other == null
        || Objects.equals(node.spec().labels().get(label), other.spec().labels().get(label));
  }

  private static int spareSlots(Need need, Node node) {
    return Room.whenEmpty(need.job(), node).slots()
        - need.otherTasksByNode().getOrDefault(node.name(), 0);
  }
}
