package dev.allot.api.wire;

import dev.allot.api.format.Value;
import org.jspecify.annotations.Nullable;

/**
 * The body of a cordon, a drain or an operator's preemption.
 *
 * @param deadline for a drain: a duration from now, or {@code never}
 */
public record MaintenanceRequest(@Nullable String reason, @Nullable String deadline) {
  public static final int LONGEST_REASON = 500;

  public static String reason(Value value) {
    String reason = value.text().strip();
    if (reason.isEmpty()) {
      throw value.error("is empty");
    } else if (reason.codePointCount(0, reason.length()) > LONGEST_REASON) {
      throw value.error("is longer than " + LONGEST_REASON + " characters");
    }
    return reason;
  }
}
