package dev.allot.core.cluster;

import dev.allot.core.resource.Dimensions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of GPU task that the unfinished jobs ask for, which is the best guess at what will be
 * asked next. It is a function of those jobs alone, so a restart finds it as it was.
 */
public final class GpuDemand {
  private static final int MOST_KINDS = 48;

  /** {@code labels} spells out what a job asks of a node's labels. */
  private record Key(long gpu, long cpu, long memory, String labels) {
    static final Comparator<Key> ORDER =
        Comparator.comparingLong(Key::gpu)
            .thenComparingLong(Key::cpu)
            .thenComparingLong(Key::memory)
            .thenComparing(Key::labels);

    static Key of(Job job) {
      return new Key(
          job.request().get(Dimensions.GPU),
          job.request().get(Dimensions.CPU),
          job.request().get(Dimensions.MEMORY),
          job.spec().constraints() + " " + job.spec().same());
    }
  }

  /** So many jobs ask for the same GPU, CPU, memory and labels as the example. */
  public record Kind(Job example, int jobs) {}

  private record Entry(Key key, Kind kind) {}

  private final Map<Key, Entry> byKey = new HashMap<>();
  private final NavigableSet<Entry> byJobs =
      new TreeSet<>(
          Comparator.<Entry>comparingInt(entry -> -entry.kind().jobs())
              .thenComparing(Entry::key, Key.ORDER));
  private int jobs;
  private @Nullable List<Kind> commonest;

  /** How many unfinished jobs ask for a GPU. */
  public int jobs() {
    return jobs;
  }

  /** The few kinds with the most jobs. */
  public List<Kind> commonest() {
    if (commonest == null) {
      commonest = byJobs.stream().limit(MOST_KINDS).map(Entry::kind).toList();
    }
    return commonest;
  }

  /** Counts a job in, or with a sign of -1 out. */
  void add(Job job, int sign) {
    if (!Gpus.areAskedBy(job)) {
      return;
    }
    Key key = Key.of(job);
    int count = sign;
    Entry before = byKey.remove(key);
    if (before != null) {
      byJobs.remove(before);
      count += before.kind().jobs();
    }
    if (count > 0) {
      Entry after = new Entry(key, new Kind(job, count));
      byKey.put(key, after);
      byJobs.add(after);
    }
    jobs += sign;
    commonest = null;
  }
}
