package dev.allot.core.placement;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * The sets of nodes that one task may span: all of them, or those sharing its {@code same} label.
 */
public final class Domains {
  private Domains() {}

  /** Keeps the order of the nodes, within and between domains. */
  public static Collection<List<Node>> split(Job job, List<Node> nodes) {
    String label = job.spec().same();
    if (label == null) {
      return List.of(nodes);
    }
    Map<String, List<Node>> byValue = new LinkedHashMap<>();
    for (Node node : nodes) {
      byValue
          .computeIfAbsent(requireNonNull(node.spec().labels().get(label)), _ -> new ArrayList<>())
          .add(node);
    }
    return byValue.values();
  }

  /** A node for each member, filling the nodes in order; it is short if they do not suffice. */
  public static List<Node> fill(Job job, Iterable<Node> nodes, ToIntFunction<Node> slots) {
    return fill(job.width(), job.spread().copy(), nodes, slots);
  }

  /** The members are added to {@code spread}. */
  static List<Node> fill(
      int members, Spread spread, Iterable<Node> nodes, ToIntFunction<Node> slots) {
    List<Node> placement = new ArrayList<>();
    for (Iterator<Node> each = nodes.iterator(); each.hasNext() && placement.size() < members; ) {
      Node node = each.next();
      int here =
          Math.clamp(
              spread.leftOn(node), 0, Math.min(slots.applyAsInt(node), members - placement.size()));
      spread.add(node, here);
      placement.addAll(Collections.nCopies(here, node));
    }
    return placement;
  }

  /** Whether a task would fit the present nodes, reachable or not, if they were empty. */
  public static boolean fitsWhenEmpty(Job job, Nodes nodes) {
    Map<String, Integer> slotsByDomain = new HashMap<>();
    Map<String, Spread> spreads = new HashMap<>();
    for (Node node : nodes.mayMatch(job.spec().constraints())) {
      if (Misfit.matches(job, node)) {
        String domain =
            job.spec().same() == null
                ? ""
                : requireNonNull(node.spec().labels().get(job.spec().same()));
        Spread spread = spreads.computeIfAbsent(domain, _ -> Spread.of(job.spec().constraints()));
        int here =
            fill(job.width(), spread, List.of(node), _ -> Room.whenEmpty(job, node).slots()).size();
        if (slotsByDomain.merge(domain, here, Integer::sum) >= job.width()) {
          return true;
        }
      }
    }
    return false;
  }
}
