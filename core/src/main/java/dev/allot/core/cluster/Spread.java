package dev.allot.core.cluster;

import dev.allot.core.job.Constraints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How many of a job's attempts each value of a label has, for the labels that bound that. */
public final class Spread {
  private record Bound(String label, int atMost, Map<String, Integer> byValue) {
    String valueOn(Node node) {
      return node.spec().labels().getOrDefault(label, "");
    }

    int leftOn(Node node) {
      return atMost - byValue.getOrDefault(valueOn(node), 0);
    }
  }

  /** That of a job with no such label. It counts nothing. */
  private static final Spread UNBOUNDED = new Spread(List.of());

  private final List<Bound> bounds;

  private Spread(List<Bound> bounds) {
    this.bounds = bounds;
  }

  /** With no attempt anywhere. */
  public static Spread of(Constraints constraints) {
    return !constraints.spreads()
        ? UNBOUNDED
        : new Spread(
            constraints.byLabel().entrySet().stream()
                .filter(rule -> rule.getValue().atMost() > 0)
                .map(rule -> new Bound(rule.getKey(), rule.getValue().atMost(), new HashMap<>()))
                .toList());
  }

  public boolean isBounded() {
    return !bounds.isEmpty();
  }

  /** How many more may go on a node; negative if its labels have changed under too many. */
  public int leftOn(Node node) {
    int left = Integer.MAX_VALUE;
    for (int i = 0; i < bounds.size(); i++) {
      left = Math.min(left, bounds.get(i).leftOn(node));
    }
    return left;
  }

  /** The labels that allow no more on a node. */
  public List<String> fullOn(Node node) {
    return bounds.stream().filter(bound -> bound.leftOn(node) <= 0).map(Bound::label).toList();
  }

  /** The nodes whose allowance moves with this one's, itself among them. */
  public Stream<Node> sharedWith(Node node, Nodes nodes) {
    return bounds.stream()
        .flatMap(bound -> nodes.labelled(bound.label(), bound.valueOn(node)).stream());
  }

  public void add(Node node, int attempts) {
    for (int i = 0; i < bounds.size(); i++) {
      Bound bound = bounds.get(i);
      bound.byValue().merge(bound.valueOn(node), attempts, (a, b) -> a + b == 0 ? null : a + b);
    }
  }

  /** One on which placements can be tried. */
  public Spread copy() {
    return !isBounded()
        ? this
        : new Spread(
            bounds.stream()
                .map(each -> new Bound(each.label(), each.atMost(), new HashMap<>(each.byValue())))
                .toList());
  }
}
