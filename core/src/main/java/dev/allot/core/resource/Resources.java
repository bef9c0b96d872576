package dev.allot.core.resource;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Exact amounts by resource name, in the base units of {@link Units}. A name that is absent is
 * zero, and zeros are never stored, so equal amounts are equal values.
 */
public record Resources(Map<String, Long> amounts) {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";
  public static final String GPU = "gpu";
  public static final String DISK = "disk";
  public static final Resources NONE = new Resources(Map.of());

  public Resources {
    SortedMap<String, Long> sorted = new TreeMap<>();
    amounts.forEach(
        (name, amount) -> {
          if (amount < 0) {
            throw new IllegalArgumentException(name + " is negative");
          }
          if (amount > 0) {
            sorted.put(name, amount);
          }
        });
    amounts = Collections.unmodifiableSortedMap(sorted);
  }

  public static Resources of(String name, long amount) {
    return new Resources(Map.of(name, amount));
  }

  public long get(String name) {
    return amounts.getOrDefault(name, 0L);
  }

  public Set<String> names() {
    return amounts.keySet();
  }

  public Resources plus(Resources other) {
    Map<String, Long> sum = new HashMap<>(amounts);
    other.amounts.forEach((name, amount) -> sum.merge(name, amount, Units::saturatedSum));
    return new Resources(sum);
  }

  /** Written out, since the generated one costs each short command milliseconds to link. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Resources resources && amounts.equals(resources.amounts);
  }

  @Override
  public int hashCode() {
    return amounts.hashCode();
  }

  /** For example {@code cpu=0.5,memory=8Gi}, or {@code none}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",").setEmptyValue("none");
    amounts.forEach((name, amount) -> text.add(name + "=" + Units.format(name, amount)));
    return text.toString();
  }
}
