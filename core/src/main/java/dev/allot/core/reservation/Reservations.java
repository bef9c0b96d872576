package dev.allot.core.reservation;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import dev.allot.core.placement.NodeChooser;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Amounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps blocked tasks from starving. As a pass goes down the fair order, the first blocked task of
 * each leaf reserves room against the tasks after it. Nothing is worked out until one of those
 * fits.
 */
public final class Reservations {
  /** Starved tasks together keep at most this part of any resource idle without a break. */
  private static final double MOST_IDLE = 0.25;

  /**
   * How long a starved task first waits on one set of nodes; each further turn is twice as long.
   */
  private static final long FIRST_TURN = Millis.HOUR;

  /** Above this many nodes, a task keeps its nodes for a while and then chooses among a sample. */
  private static final int FEW_NODES = 256;

  private static final long KEEP_NODES_FOR = 30 * Millis.SECOND;

  /**
   * What one pass may look at, in nodes and attempts and in leaves; those latest in fair order then
   * go without.
   */
  private static final long MOST_WORK = 100_000;

  private static final int MOST_LEAVES = 32;

  /** The nodes last chosen for a leaf's first blocked task; none, if the search failed. */
  private record Choice(long job, long madeAt, int turn, List<Node> nodes) {}

  private final Cluster cluster;
  private final Coverage coverage;
  private final Map<Queue, Choice> timed = new HashMap<>();
  private final Map<Queue, Choice> starved = new HashMap<>();
  private final Deque<Job> blocked = new ArrayDeque<>();
  private final Set<Queue> served = new HashSet<>();
  private Reserved made = new Reserved();
  private Amounts idled = new Amounts();

  private long work;
  private long nextTurn = Millis.NEVER;

  /** Valid until the queue tree is replaced. */
  public Reservations(Cluster cluster, Coverage coverage) {
    this.cluster = cluster;
    this.coverage = coverage;
  }

  /** Goes back to the top of the fair order, where nothing is reserved. */
  public void clear() {
    blocked.clear();
    served.clear();
    made = new Reserved();
    idled = new Amounts();

    work = 0;
    nextTurn = Millis.NEVER;
  }

  /** When a starved task next moves on, or lets its room go. */
  public long nextTurn() {
    return nextTurn;
  }

  public void noteBlocked(Job job) {
    blocked.add(job);
  }

  /** The reservations that a job's next task must respect. */
  public List<Reservation> binding(Job job) {
    while (!blocked.isEmpty()) {
      reserve(blocked.remove());
    }
    if (made.all().isEmpty()) {
      return List.of();
    }
    // A guarantee protects a queue from others, not from its own earlier tasks.
    int coveredDepth = coverage.depthCoveringNext(job, Coverage.Uses.PRESENT);
    return made.all().stream()
        .filter(
            each ->
                each.outlastedBy(job, cluster.now())
                    && coveredDepth <= job.queue().forkDepth(each.job().queue()))
        .toList();
  }

  /** What the given reservations leave to a job. */
  public static NodeChooser.Allowance allowance(Job job, List<Reservation> binding) {
    if (!binding.stream().allMatch(reservation -> reservation.leavesHeadroomFor(job))) {
      return _ -> 0;
    }
    return node -> {
      int allowed = Integer.MAX_VALUE;
      for (Reservation reservation : binding) {
        allowed = Math.min(allowed, reservation.allows(job, node));
      }
      return allowed;
    };
  }

  public void noteStarted(Job job, List<Node> placement) {
    for (Reservation reservation : made.all()) {
      if (reservation.outlastedBy(job, cluster.now())) {
        reservation.charge(job, placement);
      }
    }
  }

  private void reserve(Job job) {
    if (job.readyCount() == 0
        || served.contains(job.queue())
        || served.size() == MOST_LEAVES
        || work > MOST_WORK) {
      return;
    }
    long starvedFor =
        cluster.now()
            - Millis.after(
                job.readySince(job.nextReady(0)), job.queue().settings().starvationTimeout());
    if ((starvedFor < 0 && !cluster.attempts().anyHasTimeLimit()) || !couldEverStart(job)) {
      return;
    }
    served.add(job.queue());
    RoomForecast forecast = new RoomForecast(job, made);
    Reservation reservation =
        cluster.attempts().anyHasTimeLimit() ? byTimeLimits(job, forecast) : null;
    if (reservation == null && starvedFor >= 0) {
      reservation = forStarved(job, forecast, starvedFor);
    }
    work += forecast.work();
    if (reservation != null) {
      made.add(reservation);
    }
  }

  private boolean couldEverStart(Job job) {
    return Fit.limitsOn(job).stream()
            .allMatch(limit -> job.taskRequest().get(limit.dimension()) <= limit.amount())
        && Domains.fitsWhenEmpty(job, cluster.nodes());
  }

  private @Nullable Reservation byTimeLimits(Job job, RoomForecast forecast) {
    Choice last = timed.get(job.queue());
    if (cluster.nodes().size() > FEW_NODES
        && last != null
        && last.job() == job.id()
        && cluster.now() - last.madeAt() < KEEP_NODES_FOR) {
      Reservation again =
          last.nodes().isEmpty() ? null : forecast.earliest(stillEligible(job, last));
      if (again != null || last.nodes().isEmpty()) {
        return again;
      }
    }
    Reservation found = forecast.earliest(candidates(job, 0));
    timed.put(job.queue(), choice(job, 0, found));
    return found;
  }

  /**
   * Nothing shows when these nodes will clear, and they may never. So after each turn the task
   * tries other nodes, and one that idles more than its part sits out every second turn.
   */
  private @Nullable Reservation forStarved(Job job, RoomForecast forecast, long starvedFor) {
    int turn = 63 - Long.numberOfLeadingZeros(starvedFor / FIRST_TURN + 1);
    nextTurn = Math.min(nextTurn, cluster.now() - starvedFor + FIRST_TURN * ((2L << turn) - 1));
    Reservation found = nearestThisTurn(job, forecast, turn);
    if (found == null) {
      return null;
    }
    Amounts withThis = found.idled();
    withThis.add(idled, 1);
    boolean mayExceed =
        turn % 2 == 0 && made.all().stream().allMatch(each -> each.startsAt() != Millis.NEVER);
    if (!mayExceed && cluster.nodes().capacity().dominantShareOf(withThis::get) > MOST_IDLE) {
      return null;
    }
    idled = withThis;
    return found;
  }

  private @Nullable Reservation nearestThisTurn(Job job, RoomForecast forecast, int turn) {
    Choice last = starved.get(job.queue());
    Reservation found = null;
    if (last != null && last.job() == job.id()) {
      found =
          forecast.nearest(
              last.turn() == turn
                  ? stillEligible(job, last)
                  : otherThan(last, candidates(job, turn)));
    }
    found = found != null ? found : forecast.nearest(candidates(job, turn));
    starved.put(job.queue(), choice(job, turn, found));
    return found;
  }

  private Choice choice(Job job, int turn, @Nullable Reservation found) {
    return new Choice(
        job.id(), cluster.now(), turn, found == null ? List.of() : List.copyOf(found.nodes()));
  }

  /**
   * On a large cluster, a window of them. It stays put for a job and a turn, so its start only
   * comes nearer.
   */
  private List<Node> candidates(Job job, int turn) {
    List<Node> nodes = cluster.nodes().mayTake(job);
    int wanted = job.spec().same() == null ? FEW_NODES + 4 * job.width() : nodes.size();
    long from = nodes.size() <= wanted ? 0 : (job.id() + turn) * wanted;
    List<Node> eligible = new ArrayList<>();
    for (int i = 0; i < nodes.size() && eligible.size() < wanted; i++, work++) {
      Node node = nodes.get((int) ((from + i) % nodes.size()));
      if (Misfit.isEligible(job, node)) {
        eligible.add(node);
      }
    }
    return eligible;
  }

  private static List<Node> stillEligible(Job job, Choice choice) {
    return choice.nodes().stream().filter(node -> Misfit.isEligible(job, node)).toList();
  }

  private static List<Node> otherThan(Choice choice, List<Node> nodes) {
    Set<Node> tried = new HashSet<>(choice.nodes());
    return nodes.stream().filter(node -> !tried.contains(node)).toList();
  }
}
