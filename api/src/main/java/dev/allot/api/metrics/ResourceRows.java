package dev.allot.api.metrics;

import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Rows that are split by resource. A family must not mix units, so each metric becomes one family
 * for each unit: {@code …_cores}, {@code …_bytes}, {@code …_devices} and {@code …_units}.
 */
public final class ResourceRows<T> {
  private final Map<String, Rows<Rows.Part<T, String>>> byUnit = new TreeMap<>();

  ResourceRows(Rows<Rows.Part<T, String>> all) {
    for (String unit : new String[] {"core", "byte", "device", "unit"}) {
      byUnit.put(unit, all.where(part -> unitOf(part.key()).equals(unit)));
    }
  }

  public void gauge(String name, String help, Function<T, Resources> amounts) {
    ToDoubleFunction<Rows.Part<T, String>> value = whole(row -> amounts.apply(row).amounts());
    byUnit.forEach((unit, rows) -> rows.gauge(name + "_" + unit + "s", help, value));
  }

  /** Has a series only for the resources that are named, so that zero differs from none. */
  public void sparseGauge(String name, String help, Function<T, Map<String, Long>> amounts) {
    byUnit.forEach(
        (unit, rows) ->
            rows.where(part -> amounts.apply(part.of()).containsKey(part.key()))
                .gauge(name + "_" + unit + "s", help, whole(amounts)));
  }

  public void counter(String name, String help, Function<T, Resources> amounts) {
    ToDoubleFunction<Rows.Part<T, String>> value = whole(row -> amounts.apply(row).amounts());
    byUnit.forEach((unit, rows) -> rows.counter(name + "_" + unit + "s", help, value));
  }

  public void secondsCounter(String name, String help, Function<T, ResourceSeconds> amounts) {
    byUnit.forEach(
        (unit, rows) ->
            rows.counter(
                name + "_" + unit + "_seconds",
                help,
                part -> amounts.apply(part.of()).get(part.key())));
  }

  private ToDoubleFunction<Rows.Part<T, String>> whole(Function<T, Map<String, Long>> amounts) {
    return part ->
        Units.toWhole(
            part.key(), amounts.apply(part.of()).getOrDefault(part.key(), 0L).doubleValue());
  }

  private static String unitOf(String resource) {
    return switch (resource) {
      case Resources.CPU -> "core";
      case Resources.GPU -> "device";
      default -> Units.isBytes(resource) ? "byte" : "unit";
    };
  }
}
