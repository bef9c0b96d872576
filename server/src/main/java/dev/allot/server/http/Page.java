package dev.allot.server.http;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Part of a list. */
public record Page<T>(List<T> items, boolean more) {
  /** From a query for one item more than the limit, which shows whether there are more. */
  public static <T> Page<T> of(List<T> found, int limit) {
    return new Page<>(found.subList(0, Math.min(limit, found.size())), found.size() > limit);
  }

  /** The cursor of the next page, if there is one. */
  public @Nullable String next(Function<T, String> cursorAfter) {
    return more ? cursorAfter.apply(items.getLast()) : null;
  }
}
