package dev.allot.core.resource;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Numbers the resource names of one cluster, so that hot paths work on arrays. */
public final class Dimensions {
  public static final int CPU = 0;
  public static final int MEMORY = 1;
  public static final int GPU = 2;

  private final List<String> names =
      new ArrayList<>(List.of(Resources.CPU, Resources.MEMORY, Resources.GPU));

  public int size() {
    return names.size();
  }

  public String name(int dimension) {
    return names.get(dimension);
  }

  public boolean knows(String name) {
    return names.contains(name);
  }

  /** Numbers the name if it is new. */
  public int of(String name) {
    if (!knows(name)) {
      names.add(name);
    }
    return names.indexOf(name);
  }

  public Amounts amounts(Resources resources) {
    Amounts amounts = new Amounts();
    resources.amounts().forEach((name, amount) -> amounts.set(of(name), amount));
    return amounts;
  }

  /** Negative amounts become zero. */
  public Resources resources(IntToLongFunction amounts) {
    Map<String, Long> byName = new HashMap<>();
    for (int d = 0; d < size(); d++) {
      long amount = amounts.applyAsLong(d);
      if (amount > 0) {
        byName.put(name(d), amount);
      }
    }
    return byName.isEmpty() ? Resources.NONE : new Resources(byName);
  }

  /** One dimension's amount, as a value that knows its unit. */
  public Resources single(int dimension, long amount) {
    return Resources.of(name(dimension), Math.max(0, amount));
  }
}
