package dev.allot.core.placement;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Spread;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Tracks whether some members of a job would fit on a set of nodes, and under some limits, as
 * attempts are imagined to leave and return.
 */
public final class Fit {
  private final Amounts request;
  private final int members;
  private final Spread spread;
  private final Map<Node, Room> room;
  private final List<Limit> limits;
  private final long[] overLimit;
  private long slots;

  /** {@code roomOn} must return a room that this object may change. */
  public Fit(
      Job job,
      int members,
      Collection<Node> nodes,
      Function<Node, Room> roomOn,
      List<Limit> limits,
      ToLongFunction<Limit> headroom) {
    this.request = job.request();
    this.members = members;
    this.spread = job.spread();
    Map<Node, Room> rooms = new LinkedHashMap<>();
    nodes.forEach(node -> rooms.put(node, roomOn.apply(node)));
    for (Room here : rooms.values()) {
      slots += here.slots();
    }
    // Most fits are of one node, and are asked about it at every step of a search.
    this.room = rooms.size() == 1 ? Map.copyOf(rooms) : rooms;
    this.limits = limits;
    this.overLimit = new long[limits.size()];
    Arrays.setAll(
        overLimit,
        i ->
            request.get(limits.get(i).dimension()) * members - headroom.applyAsLong(limits.get(i)));
  }

  /** The limits above a job that bear on something it asks for. */
  public static List<Limit> limitsOn(Job job) {
    return job.limits().stream().filter(limit -> job.request().get(limit.dimension()) > 0).toList();
  }

  public boolean isMet() {
    return hasSlots() && isWithinLimits();
  }

  private boolean hasSlots() {
    return slots >= members
        && (!spread.isBounded()
            || members == 1
            || Domains.fill(members, spread.copy(), room.keySet(), this::slotsOn).size()
                == members);
  }

  public boolean isWithinLimits() {
    for (long over : overLimit) {
      if (over > 0) {
        return false;
      }
    }
    return true;
  }

  public Amounts roomOn(Node node) {
    return requireNonNull(room.get(node)).amounts();
  }

  public int slotsOn(Node node) {
    Room here = room.get(node);
    return here == null ? 0 : here.slots();
  }

  /** What a limit leaves over once the members are in; negative while it binds. */
  public long spareUnder(Limit limit) {
    return -overLimit[limits.indexOf(limit)];
  }

  /** An amount that must still be freed, whichever attempts free it. */
  public long missing(int dimension) {
    long missing = 0;
    if (room.size() == 1 && request.get(dimension) > 0) {
      missing =
          request.get(dimension) * members
              - room.values().iterator().next().amounts().get(dimension);
    }
    for (int i = 0; i < overLimit.length; i++) {
      missing = limits.get(i).dimension() == dimension ? Math.max(missing, overLimit[i]) : missing;
    }
    return Math.max(0, missing);
  }

  /** False if the attempt's leaving would bring the fit no nearer. */
  public boolean isHelpedBy(Attempt attempt) {
    Room here = hasSlots() ? null : room.get(attempt.node());
    for (int d = 0; here != null && d < request.size(); d++) {
      if (request.get(d) > 0
          && attempt.job().request().get(d) > 0
          && (d == Dimensions.GPU || here.amounts().get(d) < request.get(d) * members)) {
        return true;
      }
    }
    return easesLimit(attempt.job());
  }

  public boolean easesLimit(Job job) {
    for (int i = 0; i < overLimit.length; i++) {
      if (overLimit[i] > 0 && charge(job, limits.get(i)) > 0) {
        return true;
      }
    }
    return false;
  }

  public void leave(Attempt attempt) {
    shift(attempt, 1);
  }

  public void stay(Attempt attempt) {
    shift(attempt, -1);
  }

  private void shift(Attempt attempt, int sign) {
    Room here = room.get(attempt.node());
    if (here != null) {
      slots -= here.slots();
      here.release(attempt, sign);
      slots += here.slots();
    }
    for (int i = 0; i < overLimit.length; i++) {
      overLimit[i] -= sign * charge(attempt.job(), limits.get(i));
    }
  }

  /** What one attempt of a job counts against a limit. */
  public static long charge(Job job, Limit limit) {
    return job.queue().isWithin(limit.queue()) ? job.request().get(limit.dimension()) : 0;
  }
}
