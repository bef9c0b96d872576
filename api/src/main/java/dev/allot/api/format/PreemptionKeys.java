package dev.allot.api.format;

import dev.allot.core.quota.PreemptionSpec;
import java.util.List;
import java.util.Map;

/** The {@code preemption} section of a queue file. */
final class PreemptionKeys {
  static final List<String> ALL =
      List.of(
          "enabled",
          "preemptible",
          "priority_timeout",
          "guarantee_timeout",
          "fair_share_timeout",
          "fair_share_threshold",
          "min_runtime",
          "grace",
          "max_grace",
          "starvation_timeout");

  private PreemptionKeys() {}

  static PreemptionSpec read(Value value) {
    Mapping keys = value.mapping().allowOnly(ALL);
    return new PreemptionSpec(
        keys.get("enabled").map(Value::bool).orElse(null),
        keys.get("preemptible").map(Value::bool).orElse(null),
        keys.get("priority_timeout").map(Value::durationOrNever).orElse(null),
        keys.get("guarantee_timeout").map(Value::durationOrNever).orElse(null),
        keys.get("fair_share_timeout").map(Value::durationOrNever).orElse(null),
        keys.get("fair_share_threshold").map(threshold -> threshold.number(0, 1)).orElse(null),
        keys.get("min_runtime").map(Value::durationOrNever).orElse(null),
        keys.get("grace").map(Value::duration).orElse(null),
        keys.get("max_grace").map(Value::duration).orElse(null),
        keys.get("starvation_timeout").map(Value::durationOrNever).orElse(null));
  }

  static Map<String, Object> toTree(PreemptionSpec spec) {
    return new Tree()
        .put("enabled", spec.enabled())
        .put("preemptible", spec.preemptible())
        .putDuration("priority_timeout", spec.priorityTimeout())
        .putDuration("guarantee_timeout", spec.guaranteeTimeout())
        .putDuration("fair_share_timeout", spec.fairShareTimeout())
        .put("fair_share_threshold", spec.fairShareThreshold())
        .putDuration("min_runtime", spec.minRuntime())
        .putDuration("grace", spec.grace())
        .putDuration("max_grace", spec.maxGrace())
        .putDuration("starvation_timeout", spec.starvationTimeout())
        .toMap();
  }
}
