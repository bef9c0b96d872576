package dev.allot.core;

import dev.allot.core.resource.Units;

/** Times and durations in the core are milliseconds; the driver chooses the epoch. */
public final class Millis {
  public static final long SECOND = 1000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  /** A duration that never passes, or a time that never comes. */
  public static final long NEVER = Long.MAX_VALUE;

  private Millis() {}

  /** The time at which a duration ends; {@link #NEVER} stays {@code NEVER}. */
  public static long after(long time, long duration) {
    return Units.saturatedSum(time, duration);
  }

  /**
   * For example {@code 1h30m}, {@code 45s}, {@code 250ms} or {@code never}; rounded down to two
   * units.
   */
  public static String format(long duration) {
    if (duration == NEVER) {
      return "never";
    } else if (duration >= DAY) {
      return twoUnits(duration / DAY, "d", duration % DAY / HOUR, "h");
    } else if (duration >= HOUR) {
      return twoUnits(duration / HOUR, "h", duration % HOUR / MINUTE, "m");
    } else if (duration >= MINUTE) {
      return twoUnits(duration / MINUTE, "m", duration % MINUTE / SECOND, "s");
    }
    return duration >= SECOND || duration == 0 ? duration / SECOND + "s" : duration + "ms";
  }

  private static String twoUnits(long large, String largeUnit, long small, String smallUnit) {
    return large + largeUnit + (small == 0 ? "" : small + smallUnit);
  }
}
