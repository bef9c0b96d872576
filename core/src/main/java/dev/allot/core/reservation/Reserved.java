package dev.allot.core.reservation;

import dev.allot.core.cluster.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The reservations of one pass, in the order in which they were made. */
public final class Reserved {
  private final List<Reservation> all = new ArrayList<>();
  private final Map<Node, List<Reservation>> byNode = new HashMap<>();

  List<Reservation> all() {
    return all;
  }

  List<Reservation> on(Node node) {
    return byNode.getOrDefault(node, List.of());
  }

  void add(Reservation reservation) {
    all.add(reservation);
    reservation
        .nodes()
        .forEach(node -> byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(reservation));
  }
}
