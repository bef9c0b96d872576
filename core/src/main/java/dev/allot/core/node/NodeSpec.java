package dev.allot.core.node;

import dev.allot.core.resource.Resources;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A machine as its agent declares it. The label {@code node} is always its name. */
public record NodeSpec(String name, Resources resources, Map<String, String> labels) {
  public static final String NAME_LABEL = "node";

  public NodeSpec {
    SortedMap<String, String> sorted = new TreeMap<>(labels);
    sorted.put(NAME_LABEL, name);
    labels = Collections.unmodifiableSortedMap(sorted);
  }
}
