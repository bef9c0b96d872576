package dev.allot.sim.trace;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One row under a header.
 *
 * @param columns each column's position, by its {@link #key}
 * @param width how many cells the header has
 */
record Row(int line, Map<String, Integer> columns, int width, List<String> cells) {
  static final String TOO_WIDE = "has more fields than the header";

  /** Enough for any time or amount, and few enough that a change of unit stays exact. */
  private static final int MOST_DIGITS = 12;

  /** Headings are matched whatever their case, and with spaces for underscores. */
  static String key(String heading) {
    return heading.strip().replace(' ', '_').toLowerCase(Locale.ROOT);
  }

  boolean has(String column) {
    return columns.containsKey(key(column));
  }

  /** The first of these columns' values that is not empty, or nothing. */
  String text(String... anyOf) {
    for (String column : anyOf) {
      Integer index = columns.get(key(column));
      if (index != null && index < cells.size() && !cells.get(index).isBlank()) {
        return cells.get(index).strip();
      }
    }
    return "";
  }

  /** Refuses a row whose cells may have moved, as when one holds a separator. */
  Row aligned() {
    if (cells.stream().skip(width).anyMatch(cell -> !cell.isBlank())) {
      throw new Skip(TOO_WIDE);
    }
    return this;
  }

  long whole(String column) {
    return whole(text(column), column);
  }

  /** A spreadsheet may add ".0" or ".00"; more zeros could be a group of thousands. */
  static long whole(String text, String column) {
    int point = text.endsWith(".0") || text.endsWith(".00") ? text.indexOf('.') : text.length();
    if (point == 0
        || point > MOST_DIGITS
        || !text.substring(0, point).chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
      throw new Skip(column + " is not a plain whole number");
    }
    return Long.parseLong(text, 0, point, 10);
  }
}
