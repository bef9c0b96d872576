package dev.allot.core.node;

import dev.allot.core.resource.Resources;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A machine as its agent declares it. The label {@code node} is always its name.
 *
 * @param onlyUser the one user whose jobs it runs, or null if it runs everyone's
 */
public record NodeSpec(
    String name, Resources resources, Map<String, String> labels, @Nullable String onlyUser) {
  public static final String NAME_LABEL = "node";

  public NodeSpec {
    SortedMap<String, String> sorted = new TreeMap<>(labels);
    sorted.put(NAME_LABEL, name);
    labels = Collections.unmodifiableSortedMap(sorted);
  }

  public NodeSpec(String name, Resources resources, Map<String, String> labels) {
    this(name, resources, labels, null);
  }
}
