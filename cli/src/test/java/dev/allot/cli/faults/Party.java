package dev.allot.cli.faults;

import java.util.ArrayDeque;
import java.util.Queue;

/** A process that can be paused, cut off from the network, or killed and started again. */
abstract class Party {
  final World world;
  private final Queue<Runnable> backlog = new ArrayDeque<>();
  private int life;
  private boolean up;
  private long pausedUntil;
  private long cutOffUntil;

  Party(World world) {
    this.world = world;
  }

  abstract void started();

  abstract void died();

  final boolean isUp() {
    return up;
  }

  final int life() {
    return life;
  }

  final long cutOffUntil() {
    return cutOffUntil;
  }

  final void start() {
    if (!up) {
      up = true;
      started();
    }
  }

  final void kill() {
    if (up) {
      up = false;
      life++;
      pausedUntil = 0;
      backlog.clear();
      died();
    }
  }

  final void pause(long millis) {
    pausedUntil = Math.max(pausedUntil, world.now() + millis);
    world.after(millis, this::catchUp);
  }

  final void cutOff(long millis) {
    cutOffUntil = Math.max(cutOffUntil, world.now() + millis);
  }

  /** Runs an action in this life of the process, once it is not paused. */
  final void after(long delay, Runnable action) {
    int present = life;
    world.after(delay, () -> deliver(present, action));
  }

  final void every(long interval, Runnable action) {
    after(
        interval,
        () -> {
          every(interval, action);
          action.run();
        });
  }

  final void deliver(int toLife, Runnable action) {
    if (up && life == toLife) {
      backlog.add(action);
      catchUp();
    }
  }

  private void catchUp() {
    while (world.now() >= pausedUntil && !backlog.isEmpty()) {
      backlog.remove().run();
    }
  }
}
