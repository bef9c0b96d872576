package dev.allot.api.format;

/** Makes users' text safe to show. */
public final class Texts {
  private static final int LONGEST_EXCERPT = 260;

  private Texts() {}

  /** The text with everything that could steer a terminal, or hide in it, written as an escape. */
  public static String printable(String text) {
    if (isPrintable(text)) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    text.codePoints().forEach(point -> shown.append(escape(point)));
    return shown.toString();
  }

  public static boolean isPrintable(String text) {
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      if (isHidden(text.codePointAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** The start of the text in quotes, for an error message. */
  public static String quote(String text) {
    return "'" + excerpt(text) + "'";
  }

  static String excerpt(String text) {
    return printable(
        text.length() > LONGEST_EXCERPT ? text.substring(0, LONGEST_EXCERPT) + "..." : text);
  }

  private static String escape(int point) {
    return switch (point) {
      case '\n' -> "\\n";
      case '\t' -> "\\t";
      case '\r' -> "\\r";
      default -> isHidden(point) ? String.format("\\u%04x", point) : Character.toString(point);
    };
  }

  private static boolean isHidden(int point) {
    return switch (Character.getType(point)) {
      case Character.CONTROL,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      // The two joiners are part of ordinary words in several scripts, and of emoji.
      case Character.FORMAT -> point != 0x200c && point != 0x200d;
      default -> false;
    };
  }
}
