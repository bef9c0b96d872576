package dev.allot.core.preemption;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Room;
import dev.allot.core.placement.Fit;
import dev.allot.core.resource.Amounts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cheapest way to make room for one more member on each node. A node waits under a lower bound
 * and is searched only when that comes first, so a small claim searches few nodes.
 */
final class Offers {
  /**
   * Steps of branch and bound for one node: ample where there is little to search, and few
   * otherwise.
   */
  private static final long THOROUGH_STEPS = 30_000;

  private static final long QUICK_STEPS = 100;
  private static final int FEW_CANDIDATES = 200;

  /** {@code victims} is null while {@code cost} is only a bound. */
  record Offer(Node node, Cost cost, @Nullable List<Victim> victims) {}

  private final Job job;
  private final Judge judge;
  private final Candidates candidates;
  private final Rooms rooms;
  private final Map<Node, Offer> latest = new HashMap<>();
  private final PriorityQueue<Offer> cheapestFirst =
      new PriorityQueue<>(
          Comparator.comparing(Offer::cost).thenComparingLong(offer -> offer.node().ordinal()));
  private final Set<Node> nodes;
  private final Set<Node> changed = new LinkedHashSet<>();

  Offers(Job job, Judge judge, Candidates candidates, Rooms rooms, List<Node> nodes) {
    this.job = job;
    this.judge = judge;
    this.candidates = candidates;
    this.rooms = rooms;
    this.nodes = new HashSet<>(nodes);
    nodes.forEach(this::roomChanged);
  }

  /**
   * Null if no node can make room. The offer's victims pass, in order, against the present draft.
   */
  @Nullable Offer cheapest() {
    changed.forEach(this::reprice);
    changed.clear();
    while (!cheapestFirst.isEmpty()) {
      Offer offer = cheapestFirst.element();
      boolean isLatest = offer.equals(latest.get(offer.node()));
      if (isLatest && offer.victims() != null && judge.takeAll(offer.victims())) {
        offer.victims().forEach(judge::spare);
        return offer;
      }
      cheapestFirst.remove();
      if (isLatest) {
        search(offer.node());
      }
    }
    return null;
  }

  boolean covers(Node node) {
    return nodes.contains(node);
  }

  void roomChanged(Node node) {
    if (covers(node)) {
      changed.add(node);
    }
  }

  private void reprice(Node node) {
    if (rooms.spread().leftOn(node) <= 0) {
      post(node, null);
    } else {
      Room room = rooms.on(node);
      post(
          node,
          room.slots() > 0 ? new Offer(node, Cost.ZERO, List.of()) : bound(node, room.amounts()));
    }
  }

  private @Nullable Offer bound(Node node, Amounts room) {
    int scarcest = scarcest(room);
    double missing = (double) (job.request().get(scarcest) - room.get(scarcest));
    Cost least = null;
    double leastLoss = Double.MAX_VALUE;
    for (Victim victim : candidates.on(node)) {
      if (!victim.gone) {
        least = least == null || victim.cost.compareClass(least) < 0 ? victim.cost : least;
        // How many such victims it would take, as a fraction but at least 1.
        double times = Math.max(1, missing / Math.max(1, victim.holds(scarcest)));
        leastLoss = Math.min(leastLoss, victim.cost.lostWork() * times);
      }
    }
    return least == null
        ? null
        : new Offer(node, new Cost(least.foreign(), least.ranksBelow(), leastLoss, 0, 1), null);
  }

  private int scarcest(Amounts room) {
    int scarcest = 0;
    double widestGap = 0;
    for (int d = 0; d < job.request().size(); d++) {
      double gap =
          room.isShortOf(job.request(), d) ? 1 - (double) room.get(d) / job.request().get(d) : 0;
      scarcest = gap > widestGap ? d : scarcest;
      widestGap = Math.max(widestGap, gap);
    }
    return scarcest;
  }

  private void search(Node node) {
    List<Victim> victims =
        CheapestSet.find(
            candidates.cheapestFirstOn(node),
            judge,
            () -> new Fit(job, 1, List.of(node), rooms::on, List.of(), _ -> 0),
            job.request().size(),
            candidates.all().size() <= FEW_CANDIDATES ? THOROUGH_STEPS : QUICK_STEPS,
            null);
    post(node, victims == null ? null : new Offer(node, Cost.of(victims), victims));
  }

  private void post(Node node, @Nullable Offer offer) {
    if (offer == null) {
      latest.remove(node);
    } else {
      latest.put(node, offer);
      cheapestFirst.add(offer);
    }
  }
}
