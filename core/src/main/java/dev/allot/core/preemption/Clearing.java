package dev.allot.core.preemption;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import dev.allot.core.cluster.Room;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Fit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest room for one task after another, keeping each in a draft for the next to see.
 */
final class Clearing {
  /** Up to this many candidates, a gang or a task under a binding limit is searched exactly. */
  private static final int FEW_CANDIDATES = 48;

  private static final long EXACT_STEPS = 200_000;

  /** Victims in an order that passes, and a node for each member. */
  record Slot(List<Victim> victims, List<Node> nodes) {}

  private final Job job;
  private final Candidates candidates;
  private final Draft draft;
  private final Rooms rooms;
  private final Nodes all;
  private final Collection<List<Node>> domains;
  private final List<Limit> limits;
  private Judge judge;
  private @Nullable Offers offers;

  Clearing(
      Job job, Candidates candidates, Draft draft, Judge judge, Nodes all, List<Node> eligible) {
    this.all = all;
    this.job = job;
    this.candidates = candidates;
    this.draft = draft;
    this.rooms = new Rooms(job);
    this.judge = judge;
    this.domains = Domains.split(job, eligible);
    this.limits = Fit.limitsOn(job);
  }

  /** To be called when the grounds or the prices have changed. */
  void reconsider(Judge newJudge) {
    judge = newJudge;
    offers = null;
  }

  /** Changes nothing. */
  @Nullable Slot cheapest() {
    Slot cheapest = null;
    for (List<Node> domain : domains) {
      if (offers == null || domains.size() > 1) {
        offers = new Offers(job, judge, candidates, rooms, domain);
      }
      Slot slot = cheapestIn(domain, offers);
      if (slot != null
          && (cheapest == null || Cost.of(slot.victims()).isBelow(Cost.of(cheapest.victims())))) {
        cheapest = slot;
      }
    }
    return cheapest;
  }

  /** Puts the task in its room. */
  List<Claim.Taken> commit(Slot slot) {
    List<Claim.Taken> taken = new ArrayList<>();
    for (Victim victim : slot.victims()) {
      taken.add(new Claim.Taken(victim.task, ((Ruling.Take) judge.rule(victim)).reason()));
      setGone(victim, true);
    }
    slot.nodes().forEach(node -> addMembers(node, 1));
    draft.addTasks(job, 1);
    return taken;
  }

  private @Nullable Slot cheapestIn(List<Node> domain, Offers offers) {
    Fit underLimits = fitOn(List.of());
    if (job.width() == 1 && underLimits.isWithinLimits()) {
      Offers.Offer offer = offers.cheapest();
      return offer == null
          ? null
          : new Slot(requireNonNull(offer.victims()), List.of(offer.node()));
    }
    Slot greedy = greedy(offers, underLimits);
    Set<Victim> relevant = fewRelevant(domain);
    if (relevant == null) {
      return greedy == null ? null : withoutSpares(greedy, offers);
    }
    List<Victim> victims =
        CheapestSet.find(
            relevant.stream().sorted(Victim.CHEAPEST_FIRST).toList(),
            judge,
            () -> fitOn(domain),
            job.request().size(),
            EXACT_STEPS,
            greedy == null ? null : greedy.victims());
    return victims == null ? null : placed(victims, domain);
  }

  /**
   * Takes the room that costs nothing, then what the limits need, then the cheapest offer for each
   * member left.
   */
  private @Nullable Slot greedy(Offers offers, Fit underLimits) {
    Slot slot = new Slot(new ArrayList<>(), new ArrayList<>());
    acceptOffers(offers, slot, /* onlyFree= */ true);
    for (Iterator<Victim> each = candidates.underLimits().iterator();
        each.hasNext() && !underLimits.isWithinLimits(); ) {
      Victim victim = each.next();
      if (underLimits.easesLimit(victim.job) && judge.mayTake(victim)) {
        victim.leave(underLimits);
        setGone(victim, true);
        slot.victims().add(victim);
      }
    }
    acceptOffers(offers, slot, /* onlyFree= */ false);

    slot.victims().forEach(victim -> setGone(victim, false));
    slot.nodes().forEach(node -> addMembers(node, -1));
    return underLimits.isWithinLimits() && slot.nodes().size() == job.width() ? slot : null;
  }

  private void acceptOffers(Offers offers, Slot slot, boolean onlyFree) {
    while (slot.nodes().size() < job.width()) {
      Offers.Offer offer = offers.cheapest();
      if (offer == null || (onlyFree && !offer.cost().equals(Cost.ZERO))) {
        return;
      }
      for (Victim victim : requireNonNull(offer.victims())) {
        setGone(victim, true);
        slot.victims().add(victim);
      }
      addMembers(offer.node(), 1);
      slot.nodes().add(offer.node());
    }
  }

  private @Nullable Set<Victim> fewRelevant(List<Node> domain) {
    Set<Victim> relevant = new LinkedHashSet<>();
    List<Victim> anywhere =
        fitOn(List.of()).isWithinLimits() ? List.of() : candidates.underLimits();
    for (int node = -1; node < domain.size(); node++) {
      for (Victim victim : node < 0 ? anywhere : candidates.on(domain.get(node))) {
        if (!victim.gone && relevant.add(victim) && relevant.size() > FEW_CANDIDATES) {
          return null;
        }
      }
    }
    return relevant;
  }

  /** The greedy room has used all free slots, so only its own and its victims' nodes can matter. */
  private @Nullable Slot withoutSpares(Slot greedy, Offers offers) {
    Set<Node> involved = new LinkedHashSet<>(greedy.nodes());
    involved.addAll(nodesOf(greedy.victims()));
    involved.removeIf(node -> !offers.covers(node));
    return placed(CheapestSet.withoutSpares(greedy.victims(), fitOn(involved)), involved);
  }

  /** Prefers the victims' nodes, which leaves the room that is free now to others. */
  private @Nullable Slot placed(List<Victim> victims, Collection<Node> nodes) {
    Fit fit = fitOn(nodes);
    victims.forEach(victim -> victim.leave(fit));
    Set<Node> preferred = nodesOf(victims);
    preferred.addAll(nodes);
    List<Node> placement = Domains.fill(job, preferred, fit::slotsOn);
    // Where the values of two bounded labels cross, only some orders fill.
    placement =
        placement.size() == job.width() ? placement : Domains.fill(job, nodes, fit::slotsOn);
    return placement.size() == job.width() ? new Slot(victims, placement) : null;
  }

  private static Set<Node> nodesOf(List<Victim> victims) {
    Set<Node> nodes = new LinkedHashSet<>();
    victims.forEach(victim -> victim.members.forEach(member -> nodes.add(member.node())));
    return nodes;
  }

  private Fit fitOn(Collection<Node> nodes) {
    return new Fit(job, job.width(), nodes, rooms::on, limits, draft::headroom);
  }

  private void setGone(Victim victim, boolean gone) {
    draft.setGone(victim, gone);
    victim.members.forEach(
        member -> changeRoom(member.node(), room -> room.release(member, gone ? 1 : -1)));
  }

  private void addMembers(Node node, int members) {
    int leftBefore = rooms.spread().leftOn(node);
    rooms.spread().add(node, members);
    changeRoom(node, room -> room.addMembers(members));
    if (offers != null && Math.min(leftBefore, rooms.spread().leftOn(node)) <= 0) {
      rooms.spread().sharedWith(node, all).forEach(offers::roomChanged);
    }
  }

  private void changeRoom(Node node, Consumer<Room> change) {
    change.accept(rooms.toChange(node));
    if (offers != null) {
      offers.roomChanged(node);
    }
  }
}
