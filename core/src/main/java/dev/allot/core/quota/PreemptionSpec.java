package dev.allot.core.quota;

import org.jspecify.annotations.Nullable;

/**
 * Preemption settings as written: a null is inherited. Durations are {@link dev.allot.core.Millis}.
 */
public record PreemptionSpec(
    @Nullable Boolean enabled,
    @Nullable Boolean preemptible,
    @Nullable Long priorityTimeout,
    @Nullable Long guaranteeTimeout,
    @Nullable Long fairShareTimeout,
    @Nullable Double fairShareThreshold,
    @Nullable Long minRuntime,
    @Nullable Long grace,
    @Nullable Long maxGrace,
    @Nullable Long starvationTimeout) {
  public static final PreemptionSpec INHERIT =
      new PreemptionSpec(null, null, null, null, null, null, null, null, null, null);
}
