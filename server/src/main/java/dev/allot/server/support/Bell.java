package dev.allot.server.support;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** Wakes one waiting thread. Rings are remembered until it waits, and count as one. */
public final class Bell {
  private final BlockingQueue<Boolean> rung = new ArrayBlockingQueue<>(1);

  public void ring() {
    rung.offer(true);
  }

  /** Whether it rang in time. */
  public boolean await(long millis) throws InterruptedException {
    return rung.poll(millis, TimeUnit.MILLISECONDS) != null;
  }
}
