package dev.allot.server.loop;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.server.store.Journal;
import dev.allot.server.store.Replica;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Unavailable;
import dev.allot.server.store.Writer;
import dev.allot.server.support.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that touches the scheduler and the store's writer.
 *
 * <p>Each turn takes every waiting write, runs a scheduling pass and commits once. Only then are
 * callers answered, agents told and reads run, so nothing uncommitted is ever seen. If the turn
 * fails, the scheduler is rebuilt from the store, and writes are refused until a probe succeeds. If
 * the store is {@link Unavailable} the loop ends, since only a new epoch settles whether a commit
 * took effect.
 */
public final class Loop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  /** Bounds how long the first caller of a turn waits for the last. */
  private static final int MOST_PER_TURN = 2048;

  private static final long RETRY_MILLIS = 500;

  /** Bounds how late a timer can be when the clock is set forward. */
  private static final long LONGEST_SLEEP_MILLIS = 10 * Millis.SECOND;

  private enum Kind {
    SOFT,
    WRITE,
    READ
  }

  private static final class Work<T> {
    final Kind kind;
    final @Nullable String actor;
    final Function<Batch, T> action;
    final CompletableFuture<T> reply = new CompletableFuture<>();
    @Nullable T result;
    @Nullable RuntimeException failure;

    Work(Kind kind, @Nullable String actor, Function<Batch, T> action) {
      this.actor = actor;
      this.kind = kind;
      this.action = action;
    }

    void run(Batch batch) {
      result = action.apply(batch);
    }

    void answer() {
      if (failure == null) {
        reply.complete(result);
      } else {
        reply.completeExceptionally(failure);
      }
    }
  }

  private final Store store;
  private final Writer writer;
  private final List<Participant> participants;
  private final BlockingQueue<Work<?>> queue = new LinkedBlockingQueue<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean closing;
  private Scheduler scheduler;
  private Journal journal;

  /** Why the last turn failed, until a probe has succeeded. */
  private @Nullable RuntimeException trouble;

  private long nextProbe;

  private Loop(Store store, Writer writer, Replica replica, List<Participant> participants) {
    this.store = store;
    this.participants = participants;
    this.writer = writer;
    this.journal = new Journal(writer, replica);
    this.scheduler = replica.promote();
  }

  /** Takes over the writer, and a replica that has caught up. */
  public static Loop start(
      Store store, Writer writer, Replica replica, List<Participant> participants) {
    Loop loop = new Loop(store, writer, replica, participants);
    Thread.ofPlatform().name("allot-loop").daemon().start(loop::run);
    return loop;
  }

  /**
   * Runs a command and returns once it is committed. A {@link Refusal} fails that command alone,
   * and what it stored beforehand is kept; any other exception fails the whole turn.
   */
  public <T> T write(Function<Batch, T> command) {
    return write(null, command);
  }

  /** As {@link #write(Function)}; the events that the command itself causes name {@code actor}. */
  public <T> T write(@Nullable String actor, Function<Batch, T> command) {
    return Waits.result(enqueue(Kind.WRITE, actor, command).reply);
  }

  /** As {@link #write}, for a command with no result. */
  public void execute(Consumer<Batch> command) {
    execute(null, command);
  }

  public void execute(@Nullable String actor, Consumer<Batch> command) {
    write(actor, withoutResult(command));
  }

  /**
   * Looks at committed state. The look holds up the loop: copy what is needed, and work on that.
   */
  public <T> T read(Function<Batch, T> look) {
    return Waits.result(enqueue(Kind.READ, null, look).reply);
  }

  /** Changes state that is not stored, ahead of the next turn and even if that fails. No wait. */
  public void post(Consumer<Batch> change) {
    enqueue(Kind.SOFT, null, withoutResult(change));
  }

  /** Completes when the loop has ended: exceptionally, if it could not go on. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  @Override
  public void close() {
    closing = true;
    post(_ -> {});
    stopped.exceptionally(_ -> null).join();
  }

  private static Function<Batch, Boolean> withoutResult(Consumer<Batch> action) {
    return batch -> {
      action.accept(batch);
      return true;
    };
  }

  private <T> Work<T> enqueue(Kind kind, @Nullable String actor, Function<Batch, T> action) {
    Work<T> work = new Work<>(kind, actor, action);
    queue.add(work);
    if (stopped.isDone()) {
      refuseQueued();
    }
    return work;
  }

  private void run() {
    List<Work<?>> turn = new ArrayList<>();
    try {
      while (!closing) {
        Work<?> first = queue.poll(sleepMillis(), TimeUnit.MILLISECONDS);
        if (first != null) {
          turn.add(first);
          queue.drainTo(turn, MOST_PER_TURN);
        }
        take(turn);
        turn.clear();
      }
      stopped.complete(null);
    } catch (Unavailable e) {
      stopped.completeExceptionally(e);
      turn.forEach(
          work -> work.reply.completeExceptionally(work.kind == Kind.WRITE ? e : new Stopped()));
    } catch (Throwable fatal) {
      LOG.error("The scheduler has stopped", fatal);
      stopped.completeExceptionally(fatal);
      turn.forEach(work -> work.reply.completeExceptionally(fatal));
    }
    refuseQueued();
  }

  private void refuseQueued() {
    for (Work<?> work = queue.poll(); work != null; work = queue.poll()) {
      work.reply.completeExceptionally(new Stopped());
    }
  }

  private long nextWake() {
    long wake = scheduler.nextWake();
    for (Participant participant : participants) {
      wake = Math.min(wake, participant.nextWake());
    }
    return wake;
  }

  private long sleepMillis() {
    long wake = nextWake();
    long now = System.currentTimeMillis();
    return trouble != null
        ? RETRY_MILLIS
        : wake <= now ? 0 : Math.min(wake - now, LONGEST_SLEEP_MILLIS);
  }

  private void take(List<Work<?>> turn) {
    List<Work<?>> soft = only(Kind.SOFT, turn);
    List<Work<?>> writes = only(Kind.WRITE, turn);
    Batch batch = newBatch();
    soft.forEach(work -> work.run(batch));
    boolean recovered =
        trouble != null && (!writes.isEmpty() || System.nanoTime() - nextProbe >= 0) && probe();
    if (trouble == null
        && (recovered || !soft.isEmpty() || !writes.isEmpty() || nextWake() <= batch.now())) {
      commit(batch, writes);
    }
    for (Work<?> write : writes) {
      write.failure = trouble == null ? write.failure : trouble;
      write.answer();
    }
    for (Work<?> read : only(Kind.READ, turn)) {
      attempt(read, newBatch(), RuntimeException.class);
      read.answer();
    }
  }

  private void commit(Batch batch, List<Work<?>> writes) {
    try {
      journal.actAs(null);
      participants.forEach(participant -> participant.gather(batch));
      batch.recordEvents(participants);
      for (Work<?> write : writes) {
        journal.actAs(write.actor);
        attempt(write, batch, Refusal.class);
        batch.recordEvents(participants);
      }
      journal.actAs(null);
      scheduler.schedule(batch.now());
      batch.recordEvents(participants);
      participants.forEach(participant -> participant.beforeCommit(batch));
      writer.commit();
    } catch (Unavailable e) {
      throw e;
    } catch (RuntimeException e) {
      rollBack(e);
      return;
    }
    participants.forEach(participant -> participant.committed(batch));
  }

  private void rollBack(RuntimeException cause) {
    if (cause instanceof StoreFailure) {
      LOG.warn("Writes are refused until the store accepts them again: {}", cause.getMessage());
    } else {
      LOG.error("A turn of the scheduler failed and was undone", cause);
    }
    writer.rollBack();
    Replica stored = new Replica(store).catchUp();
    scheduler = stored.promote();
    journal = new Journal(writer, stored);
    participants.forEach(participant -> participant.rolledBack(scheduler, cause));
    trouble = cause;
    delayProbe();
  }

  private boolean probe() {
    try {
      writer.probe();
      LOG.warn("Writes are accepted again");
      trouble = null;
    } catch (StoreFailure e) {
      writer.rollBack();
      trouble = e;
      delayProbe();
    }
    return trouble == null;
  }

  private void delayProbe() {
    nextProbe = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
  }

  private Batch newBatch() {
    return new Batch(scheduler, journal, writer, System.currentTimeMillis());
  }

  /** Keeps the result, or an exception of the kind that concerns only this caller. */
  private static <T> void attempt(
      Work<T> work, Batch batch, Class<? extends RuntimeException> own) {
    try {
      work.run(batch);
    } catch (RuntimeException e) {
      if (!own.isInstance(e)) {
        throw e;
      }
      work.failure = e;
    }
  }

  private static List<Work<?>> only(Kind kind, List<Work<?>> turn) {
    List<Work<?>> some = new ArrayList<>(turn);
    some.removeIf(work -> work.kind != kind);
    return some;
  }
}
