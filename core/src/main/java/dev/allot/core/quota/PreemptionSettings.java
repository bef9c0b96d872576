package dev.allot.core.quota;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;

/** The preemption settings in force in a queue. */
public record PreemptionSettings(
    boolean enabled,
    boolean preemptible,
    long priorityTimeout,
    long guaranteeTimeout,
    long fairShareTimeout,
    double fairShareThreshold,
    long minRuntime,
    long grace,
    long maxGrace,
    long starvationTimeout) {
  public static final PreemptionSettings DEFAULTS =
      new PreemptionSettings(
          /* enabled= */ true,
          /* preemptible= */ true,
          /* priorityTimeout= */ 0,
          /* guaranteeTimeout= */ 0,
          /* fairShareTimeout= */ 2 * Millis.MINUTE,
          /* fairShareThreshold= */ 0.8,
          /* minRuntime= */ 0,
          /* grace= */ 30 * Millis.SECOND,
          /* maxGrace= */ 5 * Millis.MINUTE,
          /* starvationTimeout= */ 30 * Millis.MINUTE);

  public PreemptionSettings overriddenBy(PreemptionSpec spec) {
    return new PreemptionSettings(
        requireNonNullElse(spec.enabled(), enabled),
        requireNonNullElse(spec.preemptible(), preemptible),
        requireNonNullElse(spec.priorityTimeout(), priorityTimeout),
        requireNonNullElse(spec.guaranteeTimeout(), guaranteeTimeout),
        requireNonNullElse(spec.fairShareTimeout(), fairShareTimeout),
        requireNonNullElse(spec.fairShareThreshold(), fairShareThreshold),
        requireNonNullElse(spec.minRuntime(), minRuntime),
        requireNonNullElse(spec.grace(), grace),
        requireNonNullElse(spec.maxGrace(), maxGrace),
        requireNonNullElse(spec.starvationTimeout(), starvationTimeout));
  }

  /** The longest notice that a job may ask for. */
  public long longestGrace() {
    return Math.max(grace, maxGrace);
  }

  /** The notice given to a job that asked for {@code asked}, which can only lengthen it. */
  public long graceFor(long asked) {
    return Math.clamp(asked, grace, longestGrace());
  }
}
