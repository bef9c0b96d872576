package dev.allot.sim.trace;

import dev.allot.core.Millis;
import dev.allot.core.resource.Units;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as sacct prints them. One that cannot be read is a {@link Skip} that names its column. */
final class SacctValues {
  private static final Set<String> UNSET =
      Set.of("", "unknown", "none", "unlimited", "partition_limit", "invalid");
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)[T"
              + " ](\\d\\d?):(\\d\\d):(\\d\\d)(?:\\.0+)?(Z|[+-]\\d\\d:?\\d\\d)?");
  private static final Pattern EPOCH_SECONDS = Pattern.compile("\\d{9,10}");
  private static final Pattern DURATION =
      Pattern.compile("(?:(?:(\\d{1,5})-)?(\\d{1,5}):)?(\\d\\d?):(\\d\\d)");
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)([KMGTP]?)");
  private static final String PREFIXES = " KMGTP";

  private SacctValues() {}

  /** A time with no zone is read as UTC, since only differences matter. */
  static OptionalLong time(Row row, String column) {
    String text = row.text(column);
    Matcher time = TIME.matcher(text);
    try {
      if (time.matches()) {
        LocalDateTime local =
            LocalDateTime.of(
                part(time, 1),
                part(time, 2),
                part(time, 3),
                part(time, 4),
                part(time, 5),
                part(time, 6));
        ZoneOffset zone = time.group(7) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(7));
        return OptionalLong.of(local.toEpochSecond(zone) * Millis.SECOND);
      }
    } catch (DateTimeException _) {
      throw new Skip(column + " is not a real date");
    }
    if (EPOCH_SECONDS.matcher(text).matches()) {
      return OptionalLong.of(Long.parseLong(text) * Millis.SECOND);
    }
    return unset(text, column + " is not a time like 2025-03-01T09:30:00");
  }

  /** From a column of {@code [[days-]hh:]mm:ss}, or else from its twin that counts in a unit. */
  static OptionalLong duration(Row row, String column, long rawUnit) {
    String text = row.text(column, column + "Raw");
    if (!row.has(column) && !isUnset(text)) {
      return OptionalLong.of(Row.whole(text, column + "Raw") * rawUnit);
    }
    Matcher clock = DURATION.matcher(text);
    return clock.matches()
        ? OptionalLong.of(
            part(clock, 1) * Millis.DAY
                + part(clock, 2) * Millis.HOUR
                + part(clock, 3) * Millis.MINUTE
                + part(clock, 4) * Millis.SECOND)
        : unset(text, column + " is not a duration like 1-02:30:00");
  }

  /** Such as {@code 12}, {@code 2K} or {@code 62.50G}; a bare number counts in {@code unit}. */
  static double amount(String text, long unit, String column) {
    Matcher amount = AMOUNT.matcher(text.isEmpty() ? "0" : text);
    if (!amount.matches()) {
      throw new Skip(column + " is not an amount");
    }
    return Double.parseDouble(amount.group(1))
        * (amount.group(2).isEmpty() ? unit : 1L << (10 * PREFIXES.indexOf(amount.group(2))));
  }

  static long bounded(double amount) {
    if (amount > Units.MAX_AMOUNT) {
      throw new Skip("asks for more than any cluster has");
    }
    return (long) Math.ceil(amount);
  }

  /** Such as {@code cpu=12,gres/gpu=2,mem=31000M}. */
  static Map<String, String> tres(Row row, String column) {
    Map<String, String> amounts = new HashMap<>();
    for (String pair : row.text(column).split(",", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        amounts.put(pair.substring(0, equals), pair.substring(equals + 1));
      } else if (!pair.isEmpty()) {
        throw new Skip(column + " is not a list like cpu=4,mem=8G");
      }
    }
    return amounts;
  }

  private static OptionalLong unset(String text, String otherwise) {
    if (!isUnset(text)) {
      throw new Skip(otherwise);
    }
    return OptionalLong.empty();
  }

  private static boolean isUnset(String text) {
    return UNSET.contains(text.toLowerCase(Locale.ROOT));
  }

  private static int part(Matcher matcher, int group) {
    String digits = matcher.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
