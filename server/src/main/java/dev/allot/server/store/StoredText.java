package dev.allot.server.store;

import java.util.HexFormat;

/**
 * Lets any string be stored and read back. PostgreSQL refuses NUL, and UTF-8 has no form for half a
 * surrogate pair, so each of these is stored as a noncharacter and four hexadecimal digits.
 */
final class StoredText {
  private static final char ESCAPE = 0xFDD0;
  private static final int DIGITS = 4;

  private StoredText() {}

  static String escape(String text) {
    int plain = 0;
    while (plain < text.length() && !isEscaped(text.charAt(plain))) {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder stored = new StringBuilder(text.length() + DIGITS);
    text.codePoints()
        .forEach(
            point -> {
              if (Character.isBmpCodePoint(point) && isEscaped((char) point)) {
                stored.append(ESCAPE).append(HexFormat.of().toHexDigits((char) point));
              } else {
                stored.appendCodePoint(point);
              }
            });
    return stored.toString();
  }

  static String unescape(String stored) {
    int at = stored.indexOf(ESCAPE);
    if (at < 0) {
      return stored;
    }
    StringBuilder text = new StringBuilder(stored.length());
    int from = 0;
    for (; at >= 0; at = stored.indexOf(ESCAPE, from)) {
      text.append(stored, from, at);
      from = at + 1 + DIGITS;
      text.append((char) HexFormat.fromHexDigits(stored, at + 1, from));
    }
    return text.append(stored, from, stored.length()).toString();
  }

  private static boolean isEscaped(char c) {
    return c == 0 || c == ESCAPE || Character.isSurrogate(c);
  }
}
