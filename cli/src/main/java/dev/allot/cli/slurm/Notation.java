package dev.allot.cli.slurm;

import dev.allot.api.format.Texts;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's spellings. Parsers throw {@link IllegalArgumentException} with a message for users. */
final class Notation {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,9})(?:([KMGT])B?)?");
  private static final Pattern TIME =
      Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})");
  private static final long[] CLOCK_SECONDS = {3600, 60, 1};

  private Notation() {}

  static int count(String text) {
    if (!text.matches("\\d{1,6}")) {
      throw new IllegalArgumentException(
          Texts.quote(text) + " is not a whole number below a million");
    }
    return Integer.parseInt(text);
  }

  static int positive(String text) {
    int count = count(text);
    if (count == 0) {
      throw new IllegalArgumentException("must be at least 1");
    }
    return count;
  }

  /** A bare number is megabytes, and every unit counts in 1024s. */
  static long mebibytes(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new IllegalArgumentException(
          Texts.quote(text) + " is not a size; write it like 4000 or 16G");
    }
    long number = Long.parseLong(size.group(1));
    if (number == 0) {
      throw new IllegalArgumentException("0 means all of a node's memory to Slurm; name an amount");
    }
    return Math.ceilDiv(
        number << (10 * (size.group(2) == null ? 1 : "KMGT".indexOf(size.group(2)))), 1024);
  }

  /** Rounded up to a minute, as Slurm does. 0 is no limit. */
  static long minutes(String text) {
    if (text.matches("(?i)unlimited|infinite|-1")) {
      return 0;
    }
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw new IllegalArgumentException(
          Texts.quote(text) + " is not a time; write MINUTES, H:M:S or D-H:M:S");
    }
    String days = time.group(1);
    String[] clock = time.group(2).split(":", -1);
    // Without days, one or two numbers start with the minutes.
    int first = days == null && clock.length < 3 ? 1 : 0;
    long seconds = days == null ? 0 : Long.parseLong(days) * 86_400;
    for (int i = 0; i < clock.length; i++) {
      seconds += Long.parseLong(clock[i]) * CLOCK_SECONDS[first + i];
    }
    return Math.ceilDiv(seconds, 60);
  }
}
