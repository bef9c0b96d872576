package dev.allot.api.format;

import dev.allot.core.Millis;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as text. Parsers throw {@link IllegalArgumentException} with a message for users. */
public final class Durations {
  private static final long LONGEST = 3650 * Millis.DAY;
  private static final Pattern PART = Pattern.compile("(" + Numbers.UNSIGNED + ")\\h*([a-z]*)\\h*");
  private static final Pattern CLOCK = Pattern.compile("(?:(\\d+)-)?(\\d+):([0-5]\\d):([0-5]\\d)");

  private record Unit(long millis, List<String> names) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit(7 * Millis.DAY, List.of("w", "week", "weeks")),
          new Unit(Millis.DAY, List.of("d", "day", "days")),
          new Unit(Millis.HOUR, List.of("h", "hr", "hrs", "hour", "hours")),
          new Unit(Millis.MINUTE, List.of("m", "min", "mins", "minute", "minutes")),
          new Unit(Millis.SECOND, List.of("s", "sec", "secs", "second", "seconds")),
          new Unit(1, List.of("ms")));

  private Durations() {}

  /** Milliseconds, or {@link Millis#NEVER}. */
  public static long parse(String text) {
    return isNever(text) ? Millis.NEVER : parseFinite(text);
  }

  public static long parseFinite(String text) {
    if (isNever(text)) {
      throw new IllegalArgumentException("cannot be 'never'; write a duration such as 90s or 10m");
    }
    String rest = text.strip().toLowerCase(Locale.ROOT);
    Matcher clock = CLOCK.matcher(rest);
    if (clock.matches()) {
      rest = clock.replaceFirst(clock.group(1) == null ? "$2h$3m$4s" : "$1d$2h$3m$4s");
    }
    BigDecimal total = BigDecimal.ZERO;
    long previousUnit = Long.MAX_VALUE;
    Matcher part = PART.matcher(rest);
    do {
      if (!part.lookingAt()) {
        throw notADuration(text);
      }
      BigDecimal number = Numbers.parse(part.group(1));
      if (part.group(2).isEmpty() && part.group().length() == rest.length()) {
        return unitless(number);
      }
      long unit = unit(part.group(2), text);
      if (unit >= previousUnit) {
        throw notADuration(text);
      }
      previousUnit = unit;
      total = total.add(number.multiply(BigDecimal.valueOf(unit)));
      part.region(part.end(), rest.length());
    } while (part.regionStart() < rest.length());
    if (total.compareTo(BigDecimal.valueOf(LONGEST)) > 0) {
      throw new IllegalArgumentException("is longer than the limit of " + Millis.format(LONGEST));
    }
    return total.setScale(0, RoundingMode.CEILING).longValueExact();
  }

  /** Unlike {@link Millis#format}, this drops nothing, so it reads back to the same value. */
  public static String exact(long duration) {
    if (duration == 0 || duration == Millis.NEVER) {
      return Millis.format(duration);
    }
    StringBuilder text = new StringBuilder();
    long rest = duration;
    for (Unit unit : UNITS) {
      if (unit.millis() <= Millis.DAY && rest >= unit.millis()) {
        text.append(rest / unit.millis()).append(unit.names().getFirst());
        rest %= unit.millis();
      }
    }
    return text.toString();
  }

  private static boolean isNever(String text) {
    return text.strip().equalsIgnoreCase("never");
  }

  /** Other schedulers read a bare number as seconds, minutes or milliseconds, so only 0 is safe. */
  private static long unitless(BigDecimal number) {
    if (number.signum() == 0) {
      return 0;
    }
    throw new IllegalArgumentException(
        "%1$s has no unit; write %1$ss for seconds, %1$sm for minutes or %1$sh for hours"
            .formatted(Numbers.plain(number)));
  }

  private static long unit(String name, String text) {
    for (Unit unit : UNITS) {
      if (unit.names().contains(name)) {
        return unit.millis();
      }
    }
    throw notADuration(text);
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        Texts.quote(text)
            + " is not a duration; write it like 90s, 10m, 1h30m or 2d"
            + Numbers.commaHint(text));
  }
}
