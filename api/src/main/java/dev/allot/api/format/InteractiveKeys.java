package dev.allot.api.format;

import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.Pty;
import dev.allot.core.Millis;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A job's {@code pty}, and what that means for its other keys. */
final class InteractiveKeys {
  private static final List<String> KEYS = List.of("rows", "columns", "plain", "patience");

  private InteractiveKeys() {}

  /** Null for a job that is not interactive. */
  static @Nullable Interactive read(Mapping job) {
    Value value = job.get("pty").orElse(null);
    if (value == null || (value instanceof Scalar && !value.bool())) {
      return null;
    }
    refuse(job, "count", it -> it.integer(1, Integer.MAX_VALUE) > 1, "has one task");
    refuse(job, "retries", it -> it.integer(0, Integer.MAX_VALUE) > 0, "is not retried");
    refuse(job, "requeue", Value::bool, "is not queued again");
    refuse(job, "output", _ -> true, "writes to its terminal");
    Mapping keys = value instanceof Scalar ? Mapping.empty() : value.mapping().allowOnly(KEYS);
    return new Interactive(
        new Pty(
            side(keys, "rows", Pty.DEFAULT.rows()),
            side(keys, "columns", Pty.DEFAULT.columns()),
            keys.get("plain").map(Value::bool).orElse(false)),
        keys.get("patience").map(InteractiveKeys::patience).orElse(Interactive.PATIENCE_MILLIS));
  }

  static Map<String, Object> toTree(Interactive interactive) {
    return new Tree()
        .put("rows", interactive.pty().rows())
        .put("columns", interactive.pty().columns())
        .put("plain", interactive.pty().plain())
        .putDuration("patience", interactive.patienceMillis())
        .toMap();
  }

  private static int side(Mapping keys, String key, int otherwise) {
    return keys.get(key).map(side -> side.integer(1, Pty.MAX_SIDE)).orElse(otherwise);
  }

  private static long patience(Value value) {
    long patience = value.duration();
    if (patience < Millis.SECOND || patience > Interactive.MAX_PATIENCE_MILLIS) {
      throw value.error("must be from 1s to " + Millis.format(Interactive.MAX_PATIENCE_MILLIS));
    }
    return patience;
  }

  private static void refuse(Mapping job, String key, Predicate<Value> conflicts, String fact) {
    Value value = job.get(key).orElse(null);
    if (value != null && conflicts.test(value)) {
      throw value.error("an interactive job " + fact);
    }
  }
}
