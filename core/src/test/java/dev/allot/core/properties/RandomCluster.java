package dev.allot.core.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.Tier;
import dev.allot.core.storage.Volume;
import dev.allot.core.view.JobView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Drives a scheduler through five minutes of random jobs and faults, and then lets it run with
 * fixed jobs and nodes. One seed decides everything.
 */
final class RandomCluster {
  private static final int MOST_PASSES = 5_000;

  /** Sees what a driver would commit. */
  interface Watcher {
    void committed(List<Event> events, Set<String> unreachable);

    default void settled(Scheduler scheduler, long now) {}
  }

  private record Action(long at, int order, Runnable run) {}

  private final RandomInputs random;
  private final Watcher watcher;
  private final PriorityQueue<Action> agenda =
      new PriorityQueue<>(Comparator.comparingLong(Action::at).thenComparingInt(Action::order));
  private final Set<String> unreachable = new HashSet<>();
  private final Set<AttemptId> signalled = new HashSet<>();
  private final List<String> nodes = new ArrayList<>();
  private final List<Event> log = new ArrayList<>();
  private Scheduler scheduler = new Scheduler();
  private int actions;
  private long now;

  private RandomCluster(long seed, Watcher watcher) {
    this.random = new RandomInputs(new Random(new SplittableRandom(seed).nextLong()));
    this.watcher = watcher;
  }

  /** Seeds from 0, or as {@code -Dseeds=COUNT} and {@code -DfirstSeed=N} say. */
  static LongStream seeds(int count) {
    long first = Long.getLong("firstSeed", 0);
    return LongStream.range(first, first + Integer.getInteger("seeds", count)).parallel();
  }

  /** Returns the scheduler once it has come to rest. */
  static Scheduler run(long seed, Watcher watcher) {
    RandomCluster cluster = new RandomCluster(seed, watcher);
    try {
      cluster.setUp();
      cluster.runToRest();
      return cluster.scheduler;
    } catch (AssertionError | RuntimeException failure) {
      String events = cluster.log.stream().map(Event::toString).collect(Collectors.joining("\n"));
      throw new AssertionError(
          "seed " + seed + " at " + cluster.now + ": " + failure.getMessage() + "\n" + events,
          failure);
    }
  }

  private void setUp() {
    IntStream.range(0, random.oneOf(List.of(1, 2, 2, 3, 4))).forEach(_ -> join());
    while (!configure()) {
      // Many random trees break a rule; the next may not.
    }
    IntStream.range(0, random.oneOf(List.of(4, 8, 12, 16)))
        .forEach(job -> at(random.seconds(30) * 10 - 10_000, () -> submit("j" + job)));
    List<Runnable> faults =
        List.of(
            this::join,
            this::configure,
            this::removeNode,
            this::disconnect,
            this::restart,
            this::cancel,
            this::cancel,
            this::shrinkNode);
    List<Runnable> operations =
        List.of(
            this::drain,
            this::drain,
            this::cordon,
            this::fallSilent,
            this::hold,
            () -> amend(job -> scheduler.preempt(now, job, "by hand")),
            () -> amend(job -> scheduler.setPriority(now, job, random.oneOf(List.of(0, 1, 2)))),
            this::scale,
            this::scale,
            () -> scheduler.skipIds(now, 100));
    IntStream.range(0, random.oneOf(List.of(0, 2, 6)))
        .forEach(_ -> at(random.seconds(300), random.oneOf(operations)));
    IntStream.range(0, 4)
        .forEach(
            _ ->
                at(
                    random.seconds(300),
                    () -> scheduler.setLendable(random.oneOf(nodes), random.node("").resources())));
    IntStream.range(0, random.oneOf(List.of(0, 2, 6)))
        .forEach(_ -> at(random.seconds(300), random.oneOf(faults)));
  }

  private void runToRest() {
    int passes = 0;
    while (!agenda.isEmpty() || scheduler.nextWake() < now + Millis.DAY) {
      assertThat(passes++).as("passes before coming to rest").isLessThan(MOST_PASSES);
      now =
          Math.max(
              now,
              Math.min(
                  scheduler.nextWake(), agenda.isEmpty() ? Millis.NEVER : agenda.element().at()));
      while (!agenda.isEmpty() && agenda.element().at() <= now) {
        agenda.remove().run().run();
        commit();
      }
      scheduler.schedule(now);
      commit();
      if (scheduler.nextWake() > now) {
        watcher.settled(scheduler, now);
      }
    }
  }

  private void commit() {
    List<Event> events = scheduler.drainEvents();
    log.addAll(events);
    watcher.committed(events, unreachable);
    for (Event event : events) {
      switch (event) {
        case Event.VolumeChanged changed when changed.volume().node() == null ->
            at(
                now + random.seconds(20),
                () ->
                    scheduler.updateVolume(
                        now, changed.volume().name(), random.oneOf(nodes), Volume.State.READY, ""));
        case Event.Started started -> launch(started.attempt());
        case Event.Taken notice -> signal(notice.attempt(), notice.killAt());
        case Event.Stopping stop -> signal(stop.attempt(), stop.killAt());
        default -> {}
      }
    }
  }

  private void launch(AttemptId attempt) {
    at(now + random.seconds(10), () -> scheduler.setHealthy(now, attempt, random.chance(0.9)));
    if (now < 5 * Millis.MINUTE && random.chance(0.4)) {
      int code = random.chance(0.25) ? 1 : 0;
      at(now + random.seconds(200), () -> exit(attempt, code));
    }
    if (scheduler.job(attempt.job()).orElseThrow().spec().tier() == Tier.REVOCABLE
        && random.chance(0.4)) {
      at(
          now + random.seconds(100),
          () ->
              scheduler.attemptEnded(
                  now, attempt, new Exit(137, false, now, "", "memory ran short")));
    }
    if (random.chance(0.3)) {
      at(now + random.seconds(100), () -> scheduler.checkpointed(now, attempt, now));
    }
  }

  private void signal(AttemptId attempt, long killAt) {
    signalled.add(attempt);
    long exitsAt =
        random.chance(0.03)
            ? killAt + 3 * Millis.MINUTE
            : random.oneOf(List.of(now, now + random.seconds(5), killAt));
    at(exitsAt, () -> exit(attempt, 143));
  }

  private void exit(AttemptId attempt, int code) {
    scheduler.attemptEnded(now, attempt, new Exit(code, signalled.contains(attempt), now, ""));
  }

  private void submit(String name) {
    isAccepted(
        () ->
            scheduler.submit(
                now, random.job(name, scheduler.jobs().stream().map(JobView::id).toList())));
  }

  private boolean configure() {
    return isAccepted(() -> scheduler.configure(now, random.tree(), /* force= */ true));
  }

  private boolean isAccepted(Runnable command) {
    commit();
    try {
      command.run();
      return true;
    } catch (Refusal refusal) {
      assertThat(scheduler.drainEvents()).as("events of a refused command").isEmpty();
      return false;
    }
  }

  private void join() {
    nodes.add("n" + nodes.size());
    scheduler.joinNode(now, random.node(nodes.getLast()));
  }

  private void shrinkNode() {
    String node = random.oneOf(nodes);
    unreachable.remove(node);
    scheduler.joinNode(now, random.node(node));
  }

  private void removeNode() {
    scheduler.removeNode(now, random.oneOf(nodes));
  }

  private void disconnect() {
    String node = random.oneOf(nodes);
    unreachable.add(node);
    scheduler.setReachable(node, false);
    at(now + random.seconds(60), () -> rejoin(node));
  }

  private void fallSilent() {
    String node = random.oneOf(nodes);
    unreachable.add(node);
    scheduler.markLost(now, node);
    at(now + random.seconds(60), () -> rejoin(node));
  }

  private void rejoin(String name) {
    unreachable.remove(name);
    scheduler.node(name).ifPresent(node -> scheduler.joinNode(now, node.spec()));
  }

  private void cordon() {
    takeOut(node -> scheduler.cordon(now, node, "a fault"));
  }

  private void drain() {
    takeOut(node -> scheduler.drain(now, node, "an upgrade", now + random.seconds(60)));
  }

  private void takeOut(Consumer<String> command) {
    String node = random.oneOf(nodes);
    isAccepted(() -> command.accept(node));
    at(now + random.seconds(120), () -> isAccepted(() -> scheduler.resume(now, node)));
  }

  private void hold() {
    amend(
        job -> {
          scheduler.setHold(now, job, true);
          at(now + random.seconds(100), () -> isAccepted(() -> scheduler.setHold(now, job, false)));
        });
  }

  private void scale() {
    scheduler.jobs().stream()
        .filter(job -> job.spec().kind() == JobKind.SERVICE)
        .findFirst()
        .ifPresent(
            job -> {
              for (long at : List.of(now, now + random.seconds(10))) {
                at(
                    at,
                    () ->
                        isAccepted(
                            () ->
                                scheduler.scale(now, job.id(), random.oneOf(List.of(0, 1, 2, 4)))));
              }
            });
  }

  private void amend(LongConsumer command) {
    if (!scheduler.jobs().isEmpty()) {
      isAccepted(() -> command.accept(random.oneOf(scheduler.jobs()).id()));
    }
  }

  private void cancel() {
    if (!scheduler.jobs().isEmpty()) {
      scheduler.cancel(now, random.oneOf(scheduler.jobs()).id());
    }
  }

  private void restart() {
    scheduler = Scheduler.restore(scheduler.snapshot());
    nodes.forEach(node -> scheduler.setReachable(node, !unreachable.contains(node)));
  }

  private void at(long time, Runnable action) {
    agenda.add(new Action(time, actions++, action));
  }
}
