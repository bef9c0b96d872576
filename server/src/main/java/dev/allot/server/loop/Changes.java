package dev.allot.server.loop;

import dev.allot.server.store.Journal;
import dev.allot.server.support.Bell;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Rings followers' bells after a commit. They read what changed from the store, at their own pace.
 */
public final class Changes implements Participant {
  /** Stands for a job's id, to follow every event. */
  public static final long EVERYTHING = 0;

  /** Closing it ends the ringing. */
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  private final Map<Long, Set<Bell>> bells = new ConcurrentHashMap<>();
  private long lastSeq;

  public Subscription subscribe(long job, Bell bell) {
    bells.compute(
        job,
        (_, present) -> {
          Set<Bell> all = present == null ? ConcurrentHashMap.newKeySet() : present;
          all.add(bell);
          return all;
        });
    return () ->
        bells.computeIfPresent(job, (_, all) -> all.remove(bell) && all.isEmpty() ? null : all);
  }

  @Override
  public void committed(Batch batch) {
    long before = lastSeq;
    lastSeq = batch.journal().lastSeq();
    if (lastSeq != before && !bells.isEmpty()) {
      ring(EVERYTHING);
      batch.events().stream()
          .map(Journal::jobOf)
          .filter(Objects::nonNull)
          .distinct()
          .forEach(this::ring);
    }
  }

  private void ring(long job) {
    bells.getOrDefault(job, Set.of()).forEach(Bell::ring);
  }
}
