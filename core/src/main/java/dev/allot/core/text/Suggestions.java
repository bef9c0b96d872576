package dev.allot.core.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds what a mistyped name was meant to be. */
public final class Suggestions {
  private static final int MOST_LISTED = 8;

  private Suggestions() {}

  /** A clause to end an error with: the nearest name if one is near, else the first few. */
  public static String hint(String typed, Collection<String> known) {
    return nearest(typed, known)
        .map(name -> "did you mean '" + name + "'?")
        .orElseGet(
            () ->
                known.stream()
                    .sorted()
                    .limit(MOST_LISTED)
                    .collect(
                        Collectors.joining(
                            ", ", "choose from ", known.size() > MOST_LISTED ? ", ..." : "")));
  }

  /** A clause to append to an error, with its semicolon: the nearest name, or nothing. */
  public static String ifNear(String typed, Collection<String> known) {
    return nearest(typed, known).map(name -> "; did you mean '" + name + "'?").orElse("");
  }

  /**
   * The known name that a few keystrokes, or a missing parent path, separate from the typed one.
   */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String lower = typed.toLowerCase(Locale.ROOT);
    int fewest = Math.clamp(typed.length() / 3, 1, 3) + 1;
    String nearest = null;
    for (String name : new TreeSet<>(known)) {
      if (name.endsWith("/" + typed)) {
        return Optional.of(name);
      }
      if (Math.abs(name.length() - lower.length()) < fewest) {
        int edits = edits(lower, name.toLowerCase(Locale.ROOT));
        if (edits < fewest) {
          fewest = edits;
          nearest = name;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** Insertions, deletions, replacements and swaps of neighbours. */
  private static int edits(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
