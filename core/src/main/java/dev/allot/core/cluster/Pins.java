package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.storage.Volume;
import dev.allot.core.storage.VolumeUse;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The node that its volumes tie each task of a job to. A task has none until all of them are ready
 * on one.
 */
public final class Pins {
  private final Job job;
  private final Volumes volumes;
  private final boolean differByTask;

  /** If the tasks do not differ, task 0 stands for all. */
  private @Nullable SortedMap<String, BitSet> tasksByNode;

  Pins(Job job, Volumes volumes) {
    this.job = job;
    this.volumes = volumes;
    this.differByTask = job.spec().volumes().stream().anyMatch(VolumeUse::differsByTask);
  }

  /** How many attempts could start on the node: ready tasks, or members of a ready gang. */
  public int readyOn(Node node) {
    BitSet tasks = tasksByNode().get(node.name());
    if (tasks == null) {
      return 0;
    } else if (!differByTask) {
      return job.readyCount() * job.width();
    }
    return job.spec().gang()
        ? job.readyCount() * tasks.cardinality()
        : (int) tasks.stream().filter(job::isReady).count();
  }

  /** The first ready task from {@code index} on that belongs on the node, or -1. */
  public int nextReadyOn(Node node, int index) {
    BitSet tasks = tasksByNode().get(node.name());
    if (tasks == null) {
      return -1;
    }
    return differByTask && !job.spec().gang()
        ? tasks.stream().filter(task -> task >= index && job.isReady(task)).findFirst().orElse(-1)
        : job.nextReady(index);
  }

  public List<Node> nodes(Nodes nodes) {
    return tasksByNode().keySet().stream()
        .flatMap(name -> Stream.ofNullable(nodes.find(name)))
        .toList();
  }

  /** Puts a gang's placement in the order of the members that belong on each node. */
  public List<Node> inMemberOrder(List<Node> placement) {
    if (!differByTask || !job.spec().gang()) {
      return placement;
    }
    Node[] ordered = new Node[placement.size()];
    new HashSet<>(placement)
        .forEach(
            node ->
                requireNonNull(tasksByNode().get(node.name())).stream()
                    .forEach(member -> ordered[member] = node));
    return List.of(ordered);
  }

  void forget() {
    tasksByNode = null;
  }

  private SortedMap<String, BitSet> tasksByNode() {
    if (tasksByNode == null) {
      tasksByNode = new TreeMap<>();
      for (int task = 0; task < (differByTask ? job.spec().count() : 1); task++) {
        List<Volume> needed = volumes.of(job, task);
        String node = needed.getFirst().node();
        if (node != null
            && needed.stream()
                .allMatch(
                    volume -> volume.state() == Volume.State.READY && node.equals(volume.node()))) {
          tasksByNode.computeIfAbsent(node, _ -> new BitSet()).set(task);
        }
      }
    }
    return tasksByNode;
  }
}
