package dev.allot.server.storage;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Operation;
import dev.allot.server.storage.StoredVolume.Pool;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored volumes, with a copy in memory that is indexed for the loop. */
final class VolumeTable {
  private final Writer writer;
  private final Map<String, StoredVolume> byName = new HashMap<>();
  private final Map<String, String> byOperation = new HashMap<>();
  private final Map<String, Set<String>> underWay = new HashMap<>();
  private final Set<String> unplaced = new LinkedHashSet<>();
  private final Map<Pool, Long> promised = new HashMap<>();

  VolumeTable(Writer writer) {
    this.writer = writer;
    writer.forEach(
        "SELECT body FROM volumes ORDER BY id", row -> index(row.json("body", StoredVolume.class)));
  }

  @Nullable StoredVolume find(String name) {
    return byName.get(name);
  }

  StoredVolume get(String name) {
    return requireNonNull(byName.get(name), name);
  }

  @Nullable StoredVolume awaiting(String operation) {
    String name = byOperation.get(operation);
    return name == null ? null : get(name);
  }

  Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** Those of a node that have steps to go. */
  Set<String> underWayOn(String node) {
    return Collections.unmodifiableSet(underWay.getOrDefault(node, Set.of()));
  }

  /** Those that wait for a pool, the longest first. */
  Set<String> unplaced() {
    return Collections.unmodifiableSet(unplaced);
  }

  /** The bytes given to volumes that the pool has yet to reserve. */
  long promised(Pool pool) {
    return promised.getOrDefault(pool, 0L);
  }

  void put(StoredVolume volume) {
    writer.execute(
        "INSERT INTO volumes (id, name, queue, node, body) VALUES ((SELECT coalesce(max(id), 0) + 1"
            + " FROM volumes), ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET node = excluded.node,"
            + " body = excluded.body",
        volume.name(),
        volume.wanted().queue(),
        volume.node(),
        StoredJson.write(volume));
    unindex(volume.name());
    index(volume);
  }

  void remove(String name) {
    writer.execute("DELETE FROM volumes WHERE name = ?", name);
    writer.execute("DELETE FROM volume_owners WHERE volume = ?", name);
    unindex(name);
  }

  private void index(StoredVolume volume) {
    byName.put(volume.name(), volume);
    if (volume.operation() != null) {
      byOperation.put(volume.operation(), volume.name());
    }
    if (volume.site() == null) {
      unplaced.add(volume.name());
    } else if (volume.step() != null) {
      underWay
          .computeIfAbsent(volume.site().pool().node(), _ -> new LinkedHashSet<>())
          .add(volume.name());
      promise(volume, volume.wanted().bytes());
    }
  }

  private void unindex(String name) {
    StoredVolume volume = byName.remove(name);
    if (volume != null) {
      byOperation.remove(volume.operation());
      unplaced.remove(name);
      underWay.computeIfPresent(
          volume.node(), (_, names) -> names.remove(name) && names.isEmpty() ? null : names);
      promise(volume, -volume.wanted().bytes());
    }
  }

  private void promise(StoredVolume volume, long bytes) {
    if (volume.site() != null && volume.step() == Operation.Type.RESERVE) {
      promised.merge(volume.site().pool(), bytes, Long::sum);
    }
  }
}
