package dev.allot.core;

import dev.allot.core.cluster.Changes;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Queue;
import dev.allot.core.order.Backlog;
import dev.allot.core.order.FairOrder;
import dev.allot.core.order.Line;
import dev.allot.core.placement.Misfit;
import dev.allot.core.placement.NodeChooser;
import dev.allot.core.preemption.Holds;
import dev.allot.core.preemption.Preemptor;
import dev.allot.core.quota.Coverage;
import dev.allot.core.reservation.Reservation;
import dev.allot.core.reservation.Reservations;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs scheduling passes. Each goes down the fair order: a task starts if it fits in free room, and
 * otherwise claims room if it may, or reserves some against the tasks after it.
 */
final class Passes {

  private final Cluster cluster;
  private final Journal journal;
  private final Coverage coverage;
  private final FairShares shares;
  private final Starvation starvation;
  private final NodeChooser chooser;
  private final Holds holds;
  private final Preemptor preemptor;
  private final Map<Line, List<Reservation>> vetoed = new HashMap<>();
  private final LendingPasses lending;
  private Backlog backlog;
  private Backlog revocable;
  private Reservations reservations;
  private long sizeVersion;
  private long treeVersion;

  /** Whether the present pass keeps shares and their clocks up to date. */
  private boolean followsShares;

  /**
   * The cluster's version after the last pass, or -1 when something without an event calls for
   * another.
   */
  private long version = -1;

  Passes(
      Cluster cluster,
      Journal journal,
      Coverage coverage,
      FairShares shares,
      Starvation starvation,
      NodeChooser chooser,
      Holds holds,
      Preemptor preemptor) {
    this.cluster = cluster;
    this.journal = journal;
    this.coverage = coverage;
    this.shares = shares;
    this.starvation = starvation;
    this.chooser = chooser;
    this.holds = holds;
    this.preemptor = preemptor;
    this.lending = new LendingPasses(cluster, journal);
    this.backlog = new Backlog(cluster, coverage, Pool.DECLARED, preemptor::markDue);
    revocable = new Backlog(cluster, coverage, Pool.LENT, _ -> {});
    this.reservations = new Reservations(cluster, coverage);
    this.treeVersion = cluster.changes().treeVersion();
  }

  long nextWake() {
    if (version != cluster.changes().version() || lending.isDue(revocable)) {
      return cluster.now();
    }
    long forWaiting =
        backlog.lines().isEmpty()
            ? Millis.NEVER
            : Math.min(preemptor.nextWake(), reservations.nextTurn());
    return Math.min(forWaiting, starvation.nextTimeout());
  }

  Collection<Line> lines() {
    return backlog.lines();
  }

  /** The reservations that kept a job out of free room in the last pass. */
  List<Reservation> vetoesOf(Job job) {
    return vetoed.getOrDefault(backlog.lineOf(job), List.of());
  }

  void run() {
    if (nextWake() > cluster.now()) {
      return;
    }
    holds.startClaimants();
    absorbChanges();
    backlog.timeMoved();
    preemptor.beginPass();
    // One exit can move every share, so where reviews are paced, so is that.
    followsShares =
        backlog.lines().isEmpty()
            || preemptor.isReviewDue()
            || starvation.nextTimeout() <= cluster.now();
    do {
      if (followsShares) {
        catchUp();
        preemptor.review(backlog.lines());
      }
    } while (serveInOrder());
    lending.run(revocable, this::absorbChanges);
    journal.confirmPencilled();
    absorbChanges();
    if (followsShares || backlog.lines().isEmpty()) {
      catchUp();
      starvation.settleSpells();
    }
    version = cluster.changes().version();
  }

  /** A pass does this anyway, but a standby replays for months without one. */
  void forgetEndedJobs() {
    absorbChanges();
    preemptor.forgetEmptyLines();
  }

  /** Brings the backlog, the shares and their clocks up to date with the cluster. */
  void catchUp() {
    version = lending.isDue(revocable) ? -1 : version;
    absorbChanges();
    if (starvation.update()) {
      preemptor.requestReview();
      version = -1;
    }
  }

  /**
   * Returns whether a plan was made, which may have opened room or grounds to lines already passed.
   */
  private boolean serveInOrder() {
    reservations.clear();
    vetoed.clear();
    boolean planned = false;
    int passedOver = 0;
    for (Line line = backlog.next(); line != null; line = backlog.next()) {
      if (!start(line)) {
        if (!vetoed.containsKey(line) && claimFor(line)) {
          planned = true;
          break;
        }
        reservations.noteBlocked(line.first());
        backlog.park(line);
        // Without this, one shape far down the order would keep a pass going to find that it does
        // not fit.
        if (++passedOver > backlog.hopefulShapes()) {
          passedOver = 0;
          backlog.verifyShapes(job -> !chooser.choose(job, NodeChooser.Allowance.ANY).isEmpty());
        }
      }
      absorbChanges();
    }
    absorbChanges();
    planned = planned || claimForTheRest();
    backlog.unparkAll();
    return planned;
  }

  private boolean claimFor(Line line) {
    if (!followsShares && preemptor.isDue(line)) {
      followsShares = true;
      catchUp();
    }
    return preemptor.claimFor(line);
  }

  private boolean start(Line line) {
    Job job = line.first();
    Limit limit = Misfit.bindingLimit(job);
    if (limit != null) {
      backlog.markCapped(line, limit.queue());
      return false;
    }
    List<Node> nodes = backlog.findRoom(line, chooser);
    if (nodes.isEmpty()) {

      return false;
    }
    List<Reservation> binding = reservations.binding(job);
    if (!binding.isEmpty()) {
      nodes = chooser.choose(job, Reservations.allowance(job, binding));
    }
    if (nodes.isEmpty()) {
      // Nobody is killed for a task that free room would hold.
      preemptor.skip(line);
      vetoed.put(line, binding);
      return false;
    }
    journal.pencil(job, job.nextReadyOn(nodes.getFirst(), 0), nodes);
    reservations.noteStarted(job, nodes);
    return true;
  }

  /** Nothing more fits in free room, so only the lines that are due a search need ordering. */
  private boolean claimForTheRest() {
    List<Line> due = preemptor.dueLines();
    if (due.isEmpty()) {
      return false;
    }
    FairOrder order = new FairOrder(cluster, coverage, Pool.DECLARED);
    due.forEach(order::put);
    for (Line line = order.first(); line != null; line = order.first()) {
      order.remove(line);
      if (claimFor(line)) {
        absorbChanges();
        return true;
      }
    }
    return false;
  }

  private void absorbChanges() {
    Changes changes = cluster.changes();
    if (treeVersion != changes.treeVersion()) {
      treeVersion = changes.treeVersion();
      changes.drainLeaves(_ -> {});
      preemptor.forgetLines();
      backlog = new Backlog(cluster, coverage, Pool.DECLARED, preemptor::markDue);
      revocable = new Backlog(cluster, coverage, Pool.LENT, _ -> {});
      reservations = new Reservations(cluster, coverage);
    }
    if (sizeVersion != changes.sizeVersion()) {
      sizeVersion = changes.sizeVersion();
      cluster.queues().leaves().forEach(this::useMoved);
    }
    changes.drainJobs(job -> (job.pool() == Pool.LENT ? revocable : backlog).refresh(job));
    changes.drainLeaves(this::useMoved);
    backlog.takeInGainedRoom();
    revocable.takeInGainedRoom();
  }

  private void useMoved(Queue leaf) {
    backlog.useMoved(leaf);
    revocable.useMoved(leaf);
    shares.touch(leaf);
  }
}
