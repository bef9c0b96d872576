package dev.allot.agent.storage;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.wire.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a provider remembers. An outcome, its effect and its count are saved in one step, so
 * none can be had twice or without the others.
 *
 * @param pending in the order of their arrival
 * @param unacknowledged by operation
 * @param users the disks of each attempt that has not ended
 * @param counters by the metric's key below the provider's prefix
 */
record Checkpoint(
    Map<String, Disk> disks,
    Map<String, Operation> pending,
    Map<String, Operation.Status> unacknowledged,
    Map<String, List<String>> users,
    Map<String, Long> counters) {
  static final Checkpoint EMPTY = new Checkpoint(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  /** The type is null for an operation that the provider never saw. */
  static String counter(Operation.@Nullable Type type, Operation.Outcome outcome) {
    return "operations/" + (type == null ? "unknown" : Json.name(type)) + "/" + Json.name(outcome);
  }

  long count(String counter) {
    return counters.getOrDefault(counter, 0L);
  }

  boolean isInUse(String disk) {
    return users.values().stream().anyMatch(used -> used.contains(disk));
  }

  long reserved(String profile) {
    return disks.values().stream()
        .filter(disk -> disk.profile().equals(profile))
        .mapToLong(Disk::bytes)
        .sum();
  }

  Checkpoint begun(Operation operation) {
    return new Checkpoint(
        disks, with(pending, operation.id(), operation), unacknowledged, users, counters);
  }

  Checkpoint ended(Operation.@Nullable Type type, Operation.Status status) {
    String id = status.operation();
    return new Checkpoint(
            disks, with(pending, id, null), with(unacknowledged, id, status), users, counters)
        .counted(counter(type, status.outcome()));
  }

  Checkpoint acknowledged(String operation) {
    return new Checkpoint(disks, pending, with(unacknowledged, operation, null), users, counters);
  }

  Checkpoint withDisk(String id, @Nullable Disk disk) {
    return new Checkpoint(with(disks, id, disk), pending, unacknowledged, users, counters);
  }

  Checkpoint withUser(String attempt, @Nullable List<String> used) {
    return new Checkpoint(disks, pending, unacknowledged, with(users, attempt, used), counters);
  }

  Checkpoint counted(String counter) {
    return new Checkpoint(
        disks, pending, unacknowledged, users, with(counters, counter, count(counter) + 1));
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    Map<String, V> copy = new LinkedHashMap<>(map);
    if (value == null) {
      copy.remove(key);
    } else {
      copy.put(key, value);
    }
    return Collections.unmodifiableMap(copy);
  }
}
