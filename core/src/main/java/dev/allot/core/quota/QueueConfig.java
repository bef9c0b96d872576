package dev.allot.core.quota;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A whole queue file.
 *
 * @param root the file's top-level {@code preemption}, {@code policy}, {@code defaults} and {@code
 *     usage_half_life}; it has no guarantee or limit
 * @param queues by path, such as {@code research/vision}; parents are implied. With no entry, there
 *     is one queue named {@code default}
 */
public record QueueConfig(QueueSpec root, Map<String, QueueSpec> queues) {
  /** The path by which figures and errors name the top of the tree. No queue may take it. */
  public static final String ROOT = "root";

  public static final String DEFAULT_QUEUE = "default";
  public static final int MAX_QUEUES = 10_000;
  public static final int MAX_DEPTH = 16;
  public static final QueueConfig INITIAL = new QueueConfig(QueueSpec.PLAIN, Map.of());

  public QueueConfig {
    queues =
        Collections.unmodifiableSortedMap(
            new TreeMap<>(queues.isEmpty() ? Map.of(DEFAULT_QUEUE, QueueSpec.PLAIN) : queues));
  }

  /** Every queue, implied parents too, each after its parent. */
  public NavigableMap<String, QueueSpec> withImpliedParents() {
    NavigableMap<String, QueueSpec> all = new TreeMap<>(queues);
    for (String path : queues.keySet()) {
      for (String above = parentOf(path); !above.equals(ROOT); above = parentOf(above)) {
        all.putIfAbsent(above, QueueSpec.PLAIN);
      }
    }
    return all;
  }

  /** Whether a user has a right in a queue, which need not exist. */
  public boolean allows(
      String path, QueueAccess.Right right, String user, Collection<String> groups) {
    List<String> nearest = null;
    for (QueueAccess level : accessUpFrom(path)) {
      if (level.administer() != null && QueueAccess.names(level.administer(), user, groups)) {
        return true;
      }
      nearest = nearest == null ? level.granted(right) : nearest;
    }
    return nearest == null
        ? right == QueueAccess.Right.SUBMIT
        : QueueAccess.names(nearest, user, groups);
  }

  private List<QueueAccess> accessUpFrom(String path) {
    List<QueueAccess> levels = new ArrayList<>();
    for (String level = path; !level.equals(ROOT); level = parentOf(level)) {
      levels.add(queues.getOrDefault(level, QueueSpec.PLAIN).access());
    }
    levels.add(root.access());
    return levels;
  }

  public static String parentOf(String path) {
    int slash = path.lastIndexOf('/');
    return slash < 0 ? ROOT : path.substring(0, slash);
  }
}
