package dev.allot.server.storage;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.JobVolume;
import dev.allot.api.format.VolumeFile;
import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import dev.allot.server.store.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Storage's part in each turn of the loop, and only for use on it. It looks at a volume only when
 * something has happened that concerns it. What agents say waits here until a turn commits it.
 */
public final class Storage implements Participant {
  /** Paces the search for pools for all waiting volumes, which many events call for. */
  private static final long SEARCH_PAUSE = 200;

  private static final long REST_PER_WORK = 4;
  private static final long MOST_MILLIS_PER_TURN = 50;

  private record Source(String node, String provider) {}

  private record Report(Source from, Operation.Status status) {}

  private record Letter(String node, ToAgent message) {}

  private record Alarm(long at, String volume) {}

  private final Writer writer;
  private final Providers providers = new Providers();
  private final Map<String, Report> reports = new LinkedHashMap<>();
  private final Map<Source, List<String>> newlyReady = new LinkedHashMap<>();
  private final List<Letter> outbox = new ArrayList<>();
  private final SequencedSet<String> due = new LinkedHashSet<>();
  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(Comparator.comparingLong(Alarm::at).thenComparing(Alarm::volume));
  private VolumeTable volumes;
  private boolean searchWanted;
  private long nextSearch;

  public Storage(Writer writer) {
    this.writer = writer;
    volumes = new VolumeTable(writer);
    due.addAll(volumes.names());
  }

  public void connected(String node, Consumer<ToAgent> agent) {
    providers.connect(node, agent);
    stir(node);
  }

  public void disconnected(String node) {
    providers.disconnect(node);
    stir(node);
  }

  public void described(String node, ProviderState state) {
    if (providers.update(node, state)) {
      newlyReady.put(new Source(node, state.name()), state.operations());
      stir(node);
    }
    searchWanted = true;
  }

  public void reported(String node, String provider, Operation.Status status) {
    reports.put(status.operation(), new Report(new Source(node, provider), status));
  }

  /** Takes note of a job that was just admitted, and of the volumes that this added. */
  public void admitted(Batch batch, long job, JobFile file) {
    Mounts.store(writer, job, file.volumes());
    int count = file.spec().count();
    List<JobVolume> sized = file.volumes().stream().filter(use -> use.bytes() > 0).toList();
    // One volume that all tasks share draws the others of every task to its node.
    boolean oneNode = file.volumes().stream().anyMatch(use -> !use.use().differsByTask());
    for (JobVolume use : sized) {
      long together =
          sized.stream()
              .filter(other -> Objects.equals(other.profile(), use.profile()))
              .mapToLong(
                  other -> other.bytes() * (oneNode && other.use().differsByTask() ? count : 1))
              .sum();
      for (String name : use.use().names(count)) {
        if (volumes.find(name) == null) {
          VolumeFile wanted =
              new VolumeFile(
                  name, file.spec().queue(), use.bytes(), use.block(), use.profile(), null);
          change(StoredVolume.unplaced(wanted, together, batch.now()));
        }
      }
    }
  }

  @Override
  public long nextWake() {
    long alarm = alarms.isEmpty() ? Millis.NEVER : alarms.first().at();
    return !due.isEmpty() ? 0 : isSearchDue(Millis.NEVER) ? Math.min(alarm, nextSearch) : alarm;
  }

  @Override
  public void gather(Batch batch) {
    Provisioner provisioner = provisioner(batch);
    reports.values().forEach(report -> settle(provisioner, report));
    newlyReady.forEach(this::reconcile);
    while (!alarms.isEmpty() && alarms.first().at() <= batch.now()) {
      due.add(alarms.removeFirst().volume());
    }
    if (isSearchDue(batch.now())) {
      due.addAll(volumes.unplaced());
      searchWanted = false;
      nextSearch = batch.now() + SEARCH_PAUSE;
    }
    if (!due.isEmpty()) {
      advanceDue(provisioner, batch.now());
    }
  }

  @Override
  public void record(Batch batch, long seq, Event event) {
    searchWanted |= event instanceof Event.JobEnded || event instanceof Event.VolumeRemoved;
  }

  @Override
  public void committed(Batch batch) {
    outbox.forEach(letter -> providers.send(letter.node(), letter.message()));
    outbox.clear();
    reports.clear();
    newlyReady.clear();
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    outbox.clear();
    volumes = new VolumeTable(writer);
    due.addAll(volumes.names());
  }

  VolumeTable volumes() {
    return volumes;
  }

  Providers providers() {
    return providers;
  }

  Pools pools() {
    return new Pools(providers, volumes);
  }

  Provisioner provisioner(Batch batch) {
    return new Provisioner(batch, volumes, providers, this::post);
  }

  /** Stores a volume, which the next turn moves on. */
  void change(StoredVolume volume) {
    volumes.put(volume);
    due.add(volume.name());
  }

  /** What does not fit into one turn's share of time is left for the next. */
  private void advanceDue(Provisioner provisioner, long now) {
    long start = System.nanoTime();
    long spent = 0;
    while (!due.isEmpty() && spent < MOST_MILLIS_PER_TURN) {
      String name = due.removeFirst();
      long retryAt = volumes.find(name) == null ? Millis.NEVER : provisioner.advance(name);
      if (retryAt != Millis.NEVER) {
        alarms.add(new Alarm(retryAt, name));
      }
      spent = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
    nextSearch = Math.max(nextSearch, now) + REST_PER_WORK * spent;
  }

  private void settle(Provisioner provisioner, Report report) {
    String id = report.status().operation();
    StoredVolume volume = volumes.awaiting(id);
    if (volume != null && sourceOf(volume).equals(report.from())) {
      provisioner.settle(volume, report.status());
      due.add(volume.name());
      searchWanted = true;
    }
    post(report.from().node(), new ToAgent.StatusAcknowledged(report.from().provider(), id));
  }

  /** Asks after operations that may have been lost on the way. */
  private void reconcile(Source source, List<String> known) {
    Set<String> missing = new LinkedHashSet<>();
    for (String name : volumes.underWayOn(source.node())) {
      StoredVolume volume = volumes.get(name);
      if (volume.operation() != null && sourceOf(volume).equals(source)) {
        missing.add(volume.operation());
      }
    }
    known.forEach(missing::remove);
    if (!missing.isEmpty()) {
      post(source.node(), new ToAgent.Reconcile(source.provider(), List.copyOf(missing)));
    }
  }

  private void stir(String node) {
    due.addAll(volumes.underWayOn(node));
    searchWanted = true;
  }

  private boolean isSearchDue(long now) {
    return searchWanted && nextSearch <= now && !volumes.unplaced().isEmpty();
  }

  private void post(String node, ToAgent message) {
    outbox.add(new Letter(node, message));
  }

  private static Source sourceOf(StoredVolume volume) {
    StoredVolume.Pool pool = requireNonNull(volume.site()).pool();
    return new Source(pool.node(), pool.provider());
  }
}
