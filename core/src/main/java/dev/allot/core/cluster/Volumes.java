package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.storage.Volume;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster's volumes, and the unfinished jobs that name each. */
public final class Volumes {
  private final QueueTree queues;
  private final Changes changes;
  private final SortedMap<String, Volume> byName = new TreeMap<>();
  private final Map<String, Set<Job>> users = new HashMap<>();

  Volumes(QueueTree queues, Changes changes) {
    this.queues = queues;
    this.changes = changes;
  }

  /** By name. */
  public Collection<Volume> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public @Nullable Volume find(String name) {
    return byName.get(name);
  }

  /** Oldest first. */
  public List<Job> usersOf(String name) {
    return List.copyOf(users.getOrDefault(name, Set.of()));
  }

  /** Those of one task, or one member of a gang, that exist. */
  public List<Volume> of(Job job, int task) {
    return job.spec().volumes().stream()
        .flatMap(use -> Stream.ofNullable(byName.get(use.nameFor(task))))
        .toList();
  }

  void put(Volume volume) {
    Volume before = byName.put(volume.name(), volume);
    if (before == null) {
      charge(volume, 1);
    }
    for (Job job : usersOf(volume.name())) {
      requireNonNull(job.pins).forget();
      changes.readinessMoved(job);
    }
  }

  void remove(String name) {
    charge(requireNonNull(byName.remove(name)), -1);
  }

  void addUser(Job job) {
    if (!job.spec().volumes().isEmpty()) {
      job.pins = new Pins(job, this);
      namesOf(job)
          .forEach(name -> users.computeIfAbsent(name, _ -> new LinkedHashSet<>()).add(job));
    }
  }

  void removeUser(Job job) {
    namesOf(job)
        .forEach(
            name ->
                users.computeIfPresent(
                    name, (_, jobs) -> jobs.remove(job) && jobs.isEmpty() ? null : jobs));
  }

  private static Stream<String> namesOf(Job job) {
    return job.spec().volumes().stream().flatMap(use -> use.names(job.spec().count()).stream());
  }

  private void charge(Volume volume, int sign) {
    for (Queue level = queues.find(volume.queue()); level != null; level = level.parent()) {
      level.volumes += sign;
      level.volumeBytes += sign * volume.bytes();
    }
    changes.resized();
  }
}
