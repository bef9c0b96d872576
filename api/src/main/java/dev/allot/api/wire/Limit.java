package dev.allot.api.wire;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A queue's limit in base units. A resource that is not named is unlimited; zero is a limit. */
public record Limit(Map<String, Long> amounts) {
  public Limit {
    amounts = Collections.unmodifiableSortedMap(new TreeMap<>(amounts));
  }
}
