package dev.allot.api.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A mapping being written. It leaves out what is null or empty, as a person would. */
final class Tree {
  private final Map<String, Object> entries = new LinkedHashMap<>();

  Tree put(String key, @Nullable Object value) {
    if (value instanceof Enum<?> constant) {
      entries.put(key, constant.name().toLowerCase(Locale.ROOT));
    } else if (value != null && !(value instanceof Map<?, ?> map && map.isEmpty())) {
      entries.put(key, value);
    }
    return this;
  }

  Tree putList(String key, List<?> list) {
    return put(key, list.isEmpty() ? null : list);
  }

  Tree putDuration(String key, @Nullable Long duration) {
    return put(key, duration == null ? null : Durations.exact(duration));
  }

  Map<String, Object> toMap() {
    return entries;
  }
}
