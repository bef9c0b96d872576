package dev.allot.api.format;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Decimal numbers as people and JSON writers spell them. */
final class Numbers {
  /** Digits and exponent are bounded, so that no number is costly to compute with. */
  static final String UNSIGNED =
      "(?:\\d[\\d_]{0,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,2})?";

  private static final Pattern SIGNED = Pattern.compile("[+-]?" + UNSIGNED);

  private Numbers() {}

  static BigDecimal parse(String text) {
    String bare = text.strip();
    if (!SIGNED.matcher(bare).matches()) {
      throw new IllegalArgumentException(Texts.quote(text) + " is not a number" + commaHint(text));
    }
    return new BigDecimal(bare.replace("_", ""));
  }

  static String commaHint(String text) {
    return text.contains(",") ? "; use a point for fractions, and no comma between digits" : "";
  }

  static boolean isWhole(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0;
  }

  static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}
