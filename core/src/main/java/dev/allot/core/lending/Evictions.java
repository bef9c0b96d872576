package dev.allot.core.lending;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Which revocable tasks a node gives up when memory runs short. */
public final class Evictions {
  private static final double NEARLY_FULL = 0.95;

  private Evictions() {}

  /**
   * How much must be freed when tasks use so much of a node's declared memory; 0 unless they near
   * it.
   */
  public static long excess(long size, long used) {
    return Math.max(0, used - Math.round(size * NEARLY_FULL));
  }

  /**
   * As few tasks as will free the amount and, within that, least lost work first. If all of them do
   * not suffice, it is all that free anything.
   */
  public static <T> List<T> choose(
      Collection<T> tasks, ToLongFunction<T> frees, ToDoubleFunction<T> lostWork, long needed) {
    List<T> largestFirst = new ArrayList<>(tasks);
    largestFirst.removeIf(task -> frees.applyAsLong(task) <= 0);
    largestFirst.sort(Comparator.comparingLong(frees).reversed());
    int count = 0;
    long freed = 0;
    while (freed < needed && count < largestFirst.size()) {
      freed += frees.applyAsLong(largestFirst.get(count++));
    }
    if (freed < needed) {
      return largestFirst;
    }

    List<T> chosen = new ArrayList<>();
    long missing = needed;
    while (chosen.size() < count) {
      // A task will do if it is among the largest, or frees what those before the last of them
      // leave.
      long least =
          missing - largestFirst.stream().limit(count - chosen.size() - 1L).mapToLong(frees).sum();
      T cheapest =
          largestFirst.stream()
              .filter(task -> frees.applyAsLong(task) >= least)
              .min(Comparator.comparingDouble(lostWork))
              .orElseThrow();
      largestFirst.remove(cheapest);
      chosen.add(cheapest);
      missing -= frees.applyAsLong(cheapest);
    }
    return chosen;
  }
}
