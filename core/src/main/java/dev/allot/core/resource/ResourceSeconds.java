package dev.allot.core.resource;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Resources multiplied by time: core-seconds, device-seconds, byte-seconds. */
public record ResourceSeconds(Map<String, Double> amounts) {
  public static final ResourceSeconds NONE = new ResourceSeconds(Map.of());

  public ResourceSeconds {
    amounts = Collections.unmodifiableSortedMap(new TreeMap<>(amounts));
  }

  public static ResourceSeconds of(Resources resources, long millis) {
    Map<String, Double> amounts = new HashMap<>();
    resources
        .amounts()
        .forEach(
            (name, amount) ->
                amounts.put(name, Units.toWhole(name, (double) amount) * millis / 1000));
    return new ResourceSeconds(amounts);
  }

  public double get(String name) {
    return amounts.getOrDefault(name, 0.0);
  }

  public ResourceSeconds plus(ResourceSeconds other) {
    Map<String, Double> sum = new HashMap<>(amounts);
    other.amounts.forEach((name, amount) -> sum.merge(name, amount, Double::sum));
    return new ResourceSeconds(sum);
  }
}
