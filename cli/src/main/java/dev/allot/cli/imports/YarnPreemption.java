package dev.allot.cli.imports;

import dev.allot.api.format.Durations;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** YARN's preemption settings under Allot's keys. Both schedulers inherit them down the tree. */
final class YarnPreemption {
  static final String NEVER = "never";

  /** People write huge timeouts to mean never, and Allot's durations end here. */
  private static final long LONGEST_SECONDS = 3650L * 24 * 3600;

  private YarnPreemption() {}

  /** What the file's top sets, over YARN's defaults. YARN never preempts for priority. */
  static Map<String, Object> defaults(Section top, Notes notes) {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("priority_timeout", NEVER);
    keys.put("guarantee_timeout", NEVER);
    keys.put("fair_share_timeout", NEVER);
    keys.put("fair_share_threshold", 0.5);
    Optional<Element> current = top.get("defaultFairSharePreemptionTimeout");
    Optional<Element> old = top.get("fairSharePreemptionTimeout");
    if (current.isPresent() && old.isPresent()) {
      notes.leftOut(old.get(), "line " + current.get().line() + " sets it under its newer name");
    }
    putTimeout(keys, "guarantee_timeout", top.get("defaultMinSharePreemptionTimeout"), notes);
    putTimeout(keys, "fair_share_timeout", current.or(() -> old), notes);
    putThreshold(keys, top.get("defaultFairSharePreemptionThreshold"), notes);
    return keys;
  }

  static Map<String, Object> of(Section queue, Notes notes) {
    Map<String, Object> keys = new LinkedHashMap<>();
    putTimeout(keys, "guarantee_timeout", queue.get("minSharePreemptionTimeout"), notes);
    putTimeout(keys, "fair_share_timeout", queue.get("fairSharePreemptionTimeout"), notes);
    putThreshold(keys, queue.get("fairSharePreemptionThreshold"), notes);
    // Only false is written: in YARN no child can give up its parent's shield.
    if (!queue.get("allowPreemptionFrom").map(it -> it.read(Value::bool)).orElse(true)) {
      keys.put("preemptible", false);
    }
    return keys;
  }

  private static void putTimeout(
      Map<String, Object> keys, String key, Optional<Element> setting, Notes notes) {
    if (setting.isPresent()) {
      double seconds = number(setting.get());
      if (seconds < 0) {
        notes.leftOut(setting.get(), "a negative timeout counts as none given");
      } else {
        keys.put(
            key,
            seconds > LONGEST_SECONDS
                ? NEVER
                : Durations.exact(Math.round(seconds * Millis.SECOND)));
      }
    }
  }

  private static void putThreshold(
      Map<String, Object> keys, Optional<Element> setting, Notes notes) {
    if (setting.isPresent()) {
      double written = number(setting.get());
      if (written < 0 || written > 1) {
        notes.add(setting.get(), "it is brought within 0 to 1, as in YARN");
      }
      keys.put("fair_share_threshold", Math.clamp(written, 0.0, 1.0));
    }
  }

  private static double number(Element setting) {
    return setting.read(value -> value.number(Long.MIN_VALUE, Long.MAX_VALUE));
  }
}
