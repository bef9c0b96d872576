package dev.allot.cli.faults;

import dev.allot.core.Scheduler;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.server.nodes.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A database with a lease and a fence. It goes down and comes back, and loses no commit. */
final class VirtualStore {
  static final long LEASE_MILLIS = 5000;

  enum Answer {
    COMMITTED,
    /** It certainly did not happen. */
    FAILED,
    /** It may have happened, or the leader has been replaced. Either ends a term. */
    UNKNOWN
  }

  final Map<String, Binding> bindings = new HashMap<>();
  final Map<AttemptId, Integer> ports = new HashMap<>();
  private final World world;
  private final Referee referee;
  private final List<Event> log = new ArrayList<>();
  private Snapshot snapshot = new Scheduler().snapshot();
  private int snapshotSeq;
  private long epoch;
  private long leaseEnd;
  private long downUntil;

  VirtualStore(World world, Referee referee) {
    this.world = world;
    this.referee = referee;
  }

  void crash(long millis) {
    downUntil = Math.max(downUntil, world.now() + millis);
  }

  boolean isUp() {
    return world.now() >= downUntil;
  }

  /** The new epoch, or 0 while another's lease runs. */
  long acquire() {
    if (world.now() < leaseEnd) {
      return 0;
    }
    leaseEnd = world.now() + LEASE_MILLIS;
    return ++epoch;
  }

  boolean renew(long leader) {
    if (leader == epoch) {
      leaseEnd = world.now() + LEASE_MILLIS;
    }
    return leader == epoch;
  }

  Answer commit(long leader, VirtualTurn turn) {
    if (leader != epoch && world.bug != Bug.STORE_HAS_NO_FENCE) {
      return Answer.UNKNOWN;
    }
    boolean interrupted = world.mishap(0.015);
    if (!interrupted || world.chance(0.5)) {
      Referee.check(
          leader == epoch, "the store took a commit from a leader that had been replaced");
      apply(turn);
      return interrupted ? Answer.UNKNOWN : Answer.COMMITTED;
    }
    return world.chance(0.3) ? Answer.UNKNOWN : Answer.FAILED;
  }

  /** A scheduler that begins at the saved snapshot. */
  Follower follow() {
    return new Follower();
  }

  private void apply(VirtualTurn turn) {
    turn.writes.forEach(Runnable::run);
    if (!turn.events().isEmpty()) {
      log.addAll(turn.events());
      Snapshot state = turn.scheduler().snapshot();
      referee.committed(turn.events(), state.state());
      if (world.chance(0.1)) {
        snapshot = state;
        snapshotSeq = log.size();
      }
    }
  }

  final class Follower {
    private final Scheduler scheduler = Scheduler.restore(snapshot);
    private int seq = snapshotSeq;

    void catchUp() {
      for (Event event : log.subList(seq, log.size())) {
        if (world.bug != Bug.REPLAY_SKIPS_CHECKPOINTS || !(event instanceof Event.Checkpointed)) {
          scheduler.replay(event);
        }
      }
      seq = log.size();
    }

    Scheduler takeOver() {
      catchUp();
      referee.recovered(scheduler);
      return scheduler;
    }
  }
}
