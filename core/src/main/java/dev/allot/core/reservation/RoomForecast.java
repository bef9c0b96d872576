package dev.allot.core.reservation;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Account;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Spread;
import dev.allot.core.cluster.Stage;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Fit;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds room to reserve for a job's next task, beside the reservations that were made before it.
 */
public final class RoomForecast {
  private final Job job;
  private final Reserved earlier;
  private final List<Limit> limits;
  private long work;

  public RoomForecast(Job job, Reserved earlier) {
    this.job = job;
    this.earlier = earlier;
    this.limits = Fit.limitsOn(job);
  }

  /** How many nodes and attempts have been looked at. */
  long work() {
    return work;
  }

  /** The room that time limits free first, or null if they do not free enough. */
  public @Nullable Reservation earliest(List<Node> eligible) {
    List<Attempt> underLimits = new ArrayList<>();
    if (!limits.isEmpty()) {
      collectAttempts(limits.getFirst().queue(), underLimits);
    }
    Reservation earliest = null;
    for (List<Node> domain : Domains.split(job, eligible)) {
      Reservation found = earliestIn(domain, underLimits);
      if (found != null && (earliest == null || found.startsAt() < earliest.startsAt())) {
        earliest = found;
      }
    }
    return earliest;
  }

  /**
   * The room that is nearest to free, to be kept until enough tasks have ended. While a limit
   * binds, only its headroom is kept: idling nodes would not help.
   */
  @Nullable Reservation nearest(List<Node> eligible) {
    Fit fit = fitOn(eligible);
    work += eligible.size();
    if (!fit.isWithinLimits()) {
      return new Reservation(job, Millis.NEVER, List.of(), fit);
    }
    List<Progress> nearest = List.of();
    for (List<Node> domain : Domains.split(job, eligible)) {
      List<Progress> slots = nearestSlots(domain, fit);
      if (slots.size() == job.width() && (nearest.isEmpty() || total(slots) > total(nearest))) {
        nearest = slots;
      }
    }
    return nearest.isEmpty()
        ? null
        : new Reservation(job, Millis.NEVER, nearest.stream().map(Progress::node).toList(), fit);
  }

  /** {@code order} breaks ties. */
  private record Ending(long at, int order, Attempt attempt) implements Comparable<Ending> {
    @Override
    public int compareTo(Ending other) {
      return at != other.at ? Long.compare(at, other.at) : Integer.compare(order, other.order);
    }
  }

  private @Nullable Reservation earliestIn(List<Node> domain, List<Attempt> underLimits) {
    Collection<Attempt> relevant =
        underLimits.isEmpty() ? new ArrayList<>() : new LinkedHashSet<>(underLimits);
    domain.forEach(node -> relevant.addAll(node.attempts()));
    work += domain.size() + relevant.size();
    List<Ending> all = new ArrayList<>(relevant.size());
    for (Attempt attempt : relevant) {
      long endsBy = attempt.endsBy();
      if (endsBy != Millis.NEVER) {
        all.add(new Ending(endsBy, all.size(), attempt));
      }
    }
    // Mostly the first few ends are enough, so a heap is cheaper than a sort.
    PriorityQueue<Ending> endings = new PriorityQueue<>(all);
    Fit fit = fitOn(domain);
    // The nodes freed last come first, which leaves the room that is free now to others.
    SequencedSet<Node> preferred = new LinkedHashSet<>(domain);
    long at = 0;
    while (!endings.isEmpty() && (endings.element().at() <= at || !fit.isMet())) {
      at = endings.element().at();
      Attempt attempt = endings.remove().attempt();
      fit.leave(attempt);
      if (preferred.contains(attempt.node())) {
        preferred.addFirst(attempt.node());
      }
    }
    return fit.isMet()
        ? new Reservation(job, at, Domains.fill(job, preferred, fit::slotsOn), fit)
        : null;
  }

  /** The {@code slot}th member on a node, and how much of its room is free: 1 or more if all is. */
  private record Progress(Node node, int slot, double free) {}

  private List<Progress> nearestSlots(List<Node> domain, Fit fit) {
    PriorityQueue<Progress> offers =
        new PriorityQueue<>(
            Comparator.comparingDouble(Progress::free)
                .reversed()
                .thenComparingLong(offer -> offer.node().ordinal()));
    domain.forEach(node -> offers.add(new Progress(node, 1, membersFree(fit.roomOn(node)))));
    List<Progress> slots = new ArrayList<>();
    Spread spread = job.spread().copy();
    while (slots.size() < job.width() && !offers.isEmpty()) {
      Progress offer = offers.remove();
      if (spread.leftOn(offer.node()) > 0
          && offer.slot()
              <= lessReserved(offer.node(), Room.besideServices(job, offer.node())).slots()) {
        slots.add(offer);
        spread.add(offer.node(), 1);
        offers.add(new Progress(offer.node(), offer.slot() + 1, offer.free() - 1));
      }
    }
    return slots;
  }

  private double membersFree(Amounts room) {
    double members = job.width();
    for (int d = 0; d < job.request().size(); d++) {
      members =
          job.request().get(d) > 0
              ? Math.min(members, (double) room.get(d) / job.request().get(d))
              : members;
    }
    return members;
  }

  private static double total(List<Progress> slots) {
    return slots.stream().mapToDouble(slot -> Math.min(1, slot.free())).sum();
  }

  private Fit fitOn(List<Node> nodes) {
    return new Fit(
        job,
        job.width(),
        nodes,
        node -> lessReserved(node, Room.untaken(job, node)),
        limits,
        this::headroom);
  }

  private Room lessReserved(Node node, Room room) {
    earlier
        .on(node)
        .forEach(
            reservation ->
                room.amounts().add(reservation.job().request(), -reservation.membersOn(node)));
    return room;
  }

  private long headroom(Limit limit) {
    Account account = limit.queue().account();
    long headroom =
        limit.amount()
            - account.occupied(limit.dimension())
            - account.amount(Stage.HELD, limit.dimension());
    for (Reservation reservation : earlier.all()) {
      headroom -= Fit.charge(reservation.job(), limit) * reservation.job().width();
    }
    return headroom;
  }

  private static void collectAttempts(Queue queue, List<Attempt> into) {
    queue.children().forEach(child -> collectAttempts(child, into));
    queue.runningJobs().forEach(job -> job.tasks().forEach(task -> into.addAll(task.attempts())));
  }
}
