package dev.allot.cli.faults;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.server.nodes.Fleet;
import dev.allot.server.nodes.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * One term of a leader: the real scheduler and fleet, in turns like the loop's. The server may
 * freeze or die between deciding and committing, and between committing and acting.
 */
final class Leadership implements Fleet.Watcher<Connection> {
  /** Short, and slow to suspect the network, so that a trial loses many nodes. */
  private static final Patience PATIENCE = new Patience(12 * Millis.SECOND, 0.6);

  private static final long RETRY_MILLIS = 500;

  /** Returns what its caller does on being answered. */
  interface Write extends BiFunction<Fleet<Connection>, VirtualTurn, Runnable> {}

  private final World world;
  private final VirtualServer server;
  private final VirtualStore store;
  private final long epoch;
  private final Fleet<Connection> fleet;
  private final List<BiConsumer<Fleet<Connection>, VirtualTurn>> posted = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();
  private Scheduler scheduler;
  private long leaseEnd;
  private long wakeAt = Millis.NEVER;
  private boolean inTurn;

  Leadership(VirtualServer server, VirtualStore store, long epoch, Scheduler scheduler) {
    this.server = server;
    this.store = store;
    this.epoch = epoch;
    this.scheduler = scheduler;
    world = server.world;
    leaseEnd = world.now() + VirtualStore.LEASE_MILLIS;
    fleet = new Fleet<>("cluster", epoch, store.bindings, PATIENCE, this);
    wakeBy(world.now());
  }

  @Override
  public void joined(String node, Connection link) {}

  @Override
  public void left(String node) {}

  void post(BiConsumer<Fleet<Connection>, VirtualTurn> change) {
    posted.add(change);
    wakeBy(world.now());
  }

  void write(Write write) {
    writes.add(write);
    wakeBy(world.now());
  }

  void renew() {
    if (server.reachesStore() && store.renew(epoch)) {
      leaseEnd = world.now() + VirtualStore.LEASE_MILLIS;
    } else if (world.now() >= leaseEnd) {
      server.stepDown();
    }
  }

  private void wakeBy(long time) {
    long at = Math.max(time, world.now() + 1);
    if (!inTurn && at < wakeAt) {
      wakeAt = at;
      inThisTerm(
          at - world.now(),
          () -> {
            if (!inTurn && wakeAt == at) {
              decide();
            }
          });
    }
  }

  private void decide() {
    inTurn = true;
    VirtualTurn turn = new VirtualTurn(store, scheduler, world.now());
    take(posted).forEach(change -> change.accept(fleet, turn));
    fleet.gather(turn);
    turn.recordEvents();
    if (world.bug == Bug.LOST_MEANS_DEAD) {
      for (Event event : turn.events()) {
        if (event instanceof Event.NodeLost lost) {
          fleet.remove(turn, lost.node());
        }
      }
    }
    List<Runnable> answers = new ArrayList<>();
    for (Write write : take(writes)) {
      try {
        answers.add(write.apply(fleet, turn));
      } catch (Refusal refused) {
        // Users ask at random, so they often ask for what cannot be.
      }
    }
    scheduler.schedule(turn.now());
    turn.recordEvents();
    if (world.bug == Bug.ANSWERS_BEFORE_THE_COMMIT) {
      take(answers).forEach(Runnable::run);
    } else if (world.bug == Bug.ORDERS_BEFORE_THE_COMMIT && !turn.isEmpty()) {
      fleet.committed(turn);
    }
    stumbleThen(turn, () -> commit(turn, answers));
  }

  private void commit(VirtualTurn turn, List<Runnable> answers) {
    VirtualStore.Answer answer;
    if (turn.isEmpty()) {
      answer = world.now() < leaseEnd ? VirtualStore.Answer.COMMITTED : VirtualStore.Answer.UNKNOWN;
    } else {
      answer = server.reachesStore() ? store.commit(epoch, turn) : VirtualStore.Answer.FAILED;
    }
    switch (answer) {
      case COMMITTED -> stumbleThen(turn, () -> act(turn, answers));
      case FAILED -> inThisTerm(RETRY_MILLIS, this::recover);
      case UNKNOWN -> server.stepDown();
    }
  }

  private void act(VirtualTurn turn, List<Runnable> answers) {
    fleet.committed(turn);
    answers.forEach(Runnable::run);
    endTurn();
  }

  private void recover() {
    if (server.reachesStore()) {
      scheduler = store.follow().takeOver();
      fleet.rolledBack(scheduler, false);
      endTurn();
    } else {
      inThisTerm(RETRY_MILLIS, this::recover);
    }
  }

  private void endTurn() {
    inTurn = false;
    wakeAt = Millis.NEVER;
    boolean asked = !posted.isEmpty() || !writes.isEmpty();
    wakeBy(asked ? world.now() : Math.min(scheduler.nextWake(), fleet.nextWake()));
  }

  private void stumbleThen(VirtualTurn turn, Runnable next) {
    inThisTerm(world.between(0, 5), next);
    if (!turn.isEmpty() && world.mishap(0.006)) {
      if (world.chance(0.5)) {
        server.pause(world.outage());
      } else {
        server.crash();
      }
    }
  }

  private void inThisTerm(long delay, Runnable action) {
    server.after(
        delay,
        () -> {
          if (equals(server.leadership())) {
            action.run();
          }
        });
  }

  private static <T> List<T> take(List<T> waiting) {
    List<T> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }
}
