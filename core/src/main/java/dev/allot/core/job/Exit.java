package dev.allot.core.job;

import org.jspecify.annotations.Nullable;

/**
 * A driver's report that an attempt's last process is gone.
 *
 * @param code the exit code, or null if the attempt vanished and none is known: it then ends as
 *     lost
 * @param afterSignal whether it had been told to stop; if not, it keeps its own outcome even when a
 *     stop was on its way
 * @param endedAt when it ended, which may be well before the report
 * @param detail anything more that its owner should know, such as why it could not be launched
 * @param eviction if its node evicted it, a sentence with the measurement that caused that
 */
public record Exit(
    @Nullable Integer code,
    boolean afterSignal,
    long endedAt,
    String detail,
    @Nullable String eviction) {
  public Exit(@Nullable Integer code, boolean afterSignal, long endedAt, String detail) {
    this(code, afterSignal, endedAt, detail, null);
  }
}
