package dev.allot.sim.trace;

import dev.allot.core.Scheduler;
import dev.allot.core.job.Admission;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The nodes of a replay, and how recorded jobs are laid out on them. */
public final class Machines {
  private final List<NodeSpec> nodes;
  private final boolean isPool;
  private final Resources total;
  private final long usualCpu;
  private final Map<Ask, Members> layouts = new ConcurrentHashMap<>();
  private final SortedSet<String> ignored = new TreeSet<>();

  /** Empty, so that admission says whether a job could ever start. */
  private final Scheduler probe = new Scheduler();

  private record Members(Resources each, int count) {}

  private Machines(List<NodeSpec> nodes, boolean isPool) {
    this.nodes = nodes;
    this.isPool = isPool;
    this.total = nodes.stream().map(NodeSpec::resources).reduce(Resources.NONE, Resources::plus);
    this.usualCpu =
        nodes.stream()
            .map(node -> node.resources().get(Resources.CPU))
            .collect(Collectors.groupingBy(cpu -> cpu, TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(0L);
    nodes.forEach(node -> probe.joinNode(0, node));
  }

  public static Machines of(List<NodeSpec> nodes) {
    return new Machines(nodes, /* isPool= */ false);
  }

  /** One node that stands for a whole cluster. */
  static Machines pool(Resources size) {
    return new Machines(List.of(new NodeSpec("pool", size, Map.of())), /* isPool= */ true);
  }

  List<NodeSpec> nodes() {
    return nodes;
  }

  /** Such as {@code 40 nodes with cpu=1280}. */
  String describe() {
    return (isPool ? "one pool of " : Words.count(nodes.size(), "node") + " with ") + total;
  }

  /** The resources that jobs have asked for and no node has. They are left out of the jobs. */
  Set<String> ignored() {
    return ignored;
  }

  boolean canRun(Ask ask) {
    if (layout(ask).count() > JobSpec.MAX_GANG) {
      return false;
    }
    Admission admission = probe.submit(0, job("probe", ask).build());
    probe.cancel(0, admission.job());
    probe.drainEvents();
    return admission.warnings().isEmpty();
  }

  /** A job that spans nodes is a gang of equal members. */
  public JobSpec.Builder job(String name, Ask ask) {
    Members members = layout(ask);
    return JobSpec.builder(name)
        .resources(members.each())
        .count(members.count())
        .gang(members.count() > 1)
        .constraints(
            ask.gpuModels().isEmpty()
                ? Constraints.NONE
                : new Constraints(
                    Map.of(
                        AlibabaTrace.MODEL, Constraints.Rule.anyOf(List.copyOf(ask.gpuModels())))));
  }

  private Members layout(Ask ask) {
    return layouts.computeIfAbsent(ask, this::split);
  }

  private Members split(Ask ask) {
    long count = isPool ? 1 : ask.nodes();
    if (count == Ask.ANY_NODES) {
      count = usualCpu == 0 ? 1 : Math.ceilDiv(ask.total().get(Resources.CPU), usualCpu);
    }
    Map<String, Long> each = new HashMap<>();
    for (String name : ask.total().names()) {
      long step = count > 1 && name.equals(Resources.GPU) ? 1000 : 1;
      if (total.get(name) == 0) {
        ignored.add(name);
      } else {
        each.put(name, Math.ceilDiv(ask.total().get(name), count * step) * step);
      }
    }
    return new Members(new Resources(each), Math.clamp(count, 1, Integer.MAX_VALUE));
  }
}
