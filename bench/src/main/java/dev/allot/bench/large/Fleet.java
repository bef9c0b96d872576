package dev.allot.bench.large;

import static dev.allot.bench.Checks.await;
import static dev.allot.bench.Checks.check;

import dev.allot.api.client.Endpoint;
import dev.allot.bench.scheduling.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All simulated agents, with a virtual thread each and one timer between them. */
final class Fleet implements AutoCloseable {
  private static final int JOINING_AT_ONCE = 200;
  private static final int TICK_MILLIS = 10;

  /** With five seconds between heartbeats, this is a real agent's rate for a steady task. */
  private static final int HEARTBEATS_PER_USAGE = 6;

  /** What the agents have heard, together. An exit counts once it is acknowledged. */
  record Tally(AtomicLong started, AtomicLong ended, AtomicLong heartbeatMillis) {}

  final Tally tally = new Tally(new AtomicLong(), new AtomicLong(), new AtomicLong(5_000));

  private final List<SimulatedAgent> agents;
  private final Random random;
  private final AtomicInteger open = new AtomicInteger();
  private final AtomicReference<@Nullable Exception> firstBreak = new AtomicReference<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> ticking;
  private volatile int exitsPerSecond;
  private double exitsDue;
  private double beatsDue;
  private long beats;

  Fleet(int nodes, long seed) {
    random = new Random(seed);
    agents =
        IntStream.range(0, nodes)
            .mapToObj(index -> new SimulatedAgent(Workload.node(index), tally))
            .toList();
    ticking = timer.scheduleAtFixedRate(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Returns when all are welcomed. Any earlier server must be gone. */
  void connect(Endpoint server) {
    await("the old connections to end", () -> open.get() == 0);
    firstBreak.set(null);
    AtomicInteger welcomed = new AtomicInteger();
    for (SimulatedAgent agent : agents) {
      awaitWelcomed(welcomed, open.incrementAndGet() - JOINING_AT_ONCE);
      Thread.startVirtualThread(
          () -> {
            try {
              agent.serve(server, welcomed::incrementAndGet);
            } catch (IOException | RuntimeException e) {
              firstBreak.compareAndSet(null, e);
            } finally {
              open.decrementAndGet();
            }
          });
    }
    awaitWelcomed(welcomed, agents.size());
  }

  void finishTasks(int perSecond) {
    exitsPerSecond = perSecond;
  }

  long tasks() {
    return agents.stream().mapToLong(SimulatedAgent::tasks).sum();
  }

  /** A server that has dropped agents has less to do, so its figures would not count. */
  void checkConnected() {
    check(!ticking.isDone(), "the agents' timer has failed");
    if (firstBreak.get() != null) {
      throw new IllegalStateException("an agent lost its connection", firstBreak.get());
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void awaitWelcomed(AtomicInteger welcomed, int count) {
    await(
        "agents to be welcomed",
        () -> {
          checkConnected();
          return welcomed.get() >= count;
        });
  }

  private void tick() {
    beatsDue += (double) agents.size() * TICK_MILLIS / (double) tally.heartbeatMillis().get();
    for (; beatsDue >= 1; beatsDue--, beats++) {
      int index = (int) (beats % agents.size());
      agents.get(index).beat((beats / agents.size() + index) % HEARTBEATS_PER_USAGE == 0);
    }
    for (exitsDue += exitsPerSecond * TICK_MILLIS / 1000.0; exitsDue >= 1; exitsDue--) {
      agents.get(random.nextInt(agents.size())).finishOne(random);
    }
  }
}
