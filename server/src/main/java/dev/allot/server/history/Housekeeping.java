package dev.allot.server.history;

import dev.allot.core.cluster.Snapshot;
import dev.allot.server.Retention;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Stopped;
import dev.allot.server.store.Journal;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Unavailable;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps restarts short and the store bounded, from a thread of its own and in small writes. */
public final class Housekeeping implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
  private static final long CHECK_SECONDS = 2;
  private static final long PRUNE_SECONDS = 60;

  /** Counts of searches and starved time are in no event, so this bounds what a crash loses. */
  private static final long OBSERVED_SECONDS = 5;

  private static final long SNAPSHOT_SECONDS = 300;

  private static final long SHORTEST_TAIL = 50_000;

  /** A larger state is saved less often, so that saving costs a fixed share of each event. */
  private static final long TAIL_PER_PART = 20_000;

  private record Saved(Snapshot snapshot, long seq) {}

  private final Loop loop;
  private final Pruning pruning;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("allot-housekeeping").daemon().factory());
  private long longestTail = SHORTEST_TAIL;
  private String savedObserved = "";

  public Housekeeping(Loop loop, Store store, Retention retention) {
    this.loop = loop;
    this.pruning = new Pruning(loop, store, retention);
    every(CHECK_SECONDS, CHECK_SECONDS, this::saveIfTailIsLong);
    every(OBSERVED_SECONDS, OBSERVED_SECONDS, this::saveObserved);
    every(SNAPSHOT_SECONDS, SNAPSHOT_SECONDS, this::saveSnapshot);
    every(CHECK_SECONDS, PRUNE_SECONDS, pruning::prune);
  }

  /** Saves a last snapshot. The loop must still be running. */
  @Override
  public void close() {
    pruning.stop();
    thread.close();
    guarded(
        () -> {
          // Fails at once on a deposed leader, which could not store what it went on to encode.
          loop.execute(_ -> {});
          saveSnapshot();
        });
  }

  private void saveObserved() {
    String json = StoredJson.write(loop.read(batch -> batch.scheduler().observed()));
    if (!json.equals(savedObserved)) {
      loop.execute(batch -> batch.journal().saveObserved(json));
      savedObserved = json;
    }
  }

  private void saveIfTailIsLong() {
    if (loop.read(batch -> batch.journal().lastSeq() - batch.journal().snapshotSeq())
        > longestTail) {
      saveSnapshot();
    }
  }

  private void saveSnapshot() {
    Saved saved =
        loop.read(batch -> new Saved(batch.scheduler().snapshot(), batch.journal().lastSeq()));
    List<byte[]> parts = Journal.encode(saved.snapshot());
    IntStream.range(0, parts.size())
        .forEach(part -> loop.execute(batch -> batch.journal().savePart(part, parts.get(part))));
    saveObserved();
    loop.execute(batch -> batch.journal().finishSnapshot(saved.seq()));
    longestTail = Math.max(SHORTEST_TAIL, parts.size() * TAIL_PER_PART);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A guarded chore throws nothing.
  private void every(long firstSeconds, long seconds, Runnable chore) {
    thread.scheduleWithFixedDelay(() -> guarded(chore), firstSeconds, seconds, TimeUnit.SECONDS);
  }

  private static void guarded(Runnable chore) {
    try {
      chore.run();
    } catch (StoreFailure | Unavailable | Stopped e) {
      LOG.debug("Housekeeping is put off", e);
    } catch (RuntimeException e) {
      LOG.error("Housekeeping failed", e);
    }
  }
}
