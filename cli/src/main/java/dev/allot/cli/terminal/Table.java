package dev.allot.cli.terminal;

import dev.allot.api.format.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. */
public final class Table {
  private static final String EMPTY = "-";

  private final List<List<String>> rows = new ArrayList<>();

  /** With no headings there is no heading line. */
  public Table(String... headings) {
    if (headings.length > 0) {
      rows.add(List.of(headings));
    }
  }

  /** A cell that is null is shown as a dash. */
  public Table row(@Nullable Object... cells) {
    rows.add(Arrays.stream(cells).map(Table::cell).toList());
    return this;
  }

  public List<String> lines() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], width(row.get(column)));
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(cell).repeat(' ', widths[column] - width(cell) + 2);
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  /** No pattern switch: the JVM would generate a class for it in every command. */
  private static String cell(@Nullable Object value) {
    if (value == null) {
      return EMPTY;
    }
    return value instanceof Enum<?> constant
        ? Words.of(constant)
        : Texts.printable(value.toString());
  }

  private static int width(String text) {
    return text.codePoints().map(Table::width).sum();
  }

  /** East Asian scripts and emoji take two cells of a terminal, and combining marks none. */
  private static int width(int point) {
    if (point < 0x300) {
      return 1;
    }
    int type = Character.getType(point);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    boolean wide =
        (point >= 0x2e80 && point <= 0xa4cf)
            || (point >= 0xac00 && point <= 0xd7a3)
            || (point >= 0xff01 && point <= 0xff60)
            || Character.isIdeographic(point)
            || Character.isEmojiPresentation(point);
    return wide ? 2 : 1;
  }
}
