package dev.allot.api.format;

import dev.allot.core.Refusal;
import dev.allot.core.text.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keys with values, in the order in which they were written. */
public final class Mapping extends Value {
  private final Map<String, Value> entries = new LinkedHashMap<>();

  Mapping(Place place) {
    super(place);
  }

  /** A start for values that come from elsewhere than a file. */
  public static Mapping empty() {
    return new Mapping(Place.top(0));
  }

  /** A copy in which the key has this value. */
  public Mapping with(String key, Value value) {
    Mapping copy = new Mapping(place);
    copy.entries.putAll(entries);
    copy.entries.put(key, value);
    return copy;
  }

  void put(String key, int line, Value value) {
    Value earlier = entries.putIfAbsent(key, value);
    if (earlier != null) {
      throw place.key(key, line).error("appears twice; it is also on line " + earlier.line());
    }
  }

  /** Takes the entries that this mapping does not have itself, as YAML's {@code <<} asks. */
  void inherit(Mapping other) {
    other.entries.forEach(entries::putIfAbsent);
  }

  @Override
  public Mapping mapping() {
    return this;
  }

  public Map<String, Value> entries() {
    return Collections.unmodifiableMap(entries);
  }

  /** Empty if the key is absent or has no value. */
  public Optional<Value> get(String key) {
    Value value = entries.get(key);
    return value == null || value.isNull() ? Optional.empty() : Optional.of(value);
  }

  public Value require(String key) {
    return get(key).orElseThrow(() -> place.key(key, line()).error("is required"));
  }

  /** Refuses any key that is in neither collection, and suggests the one that was meant. */
  public Mapping allowOnly(Collection<String> keys, String... moreKeys) {
    List<String> more = List.of(moreKeys);
    entries.forEach(
        (key, value) -> {
          if (!keys.contains(key) && !more.contains(key)) {
            List<String> known = new ArrayList<>(keys);
            known.addAll(more);
            throw place.key(key, value.line()).error("unknown key; " + hint(key, known));
          }
        });
    return this;
  }

  /** The scheduler's refusal of what was read from this mapping, with the line that it is about. */
  public InputException locate(Refusal refusal) {
    return locate(String.join(".", refusal.field()), refusal.getMessage());
  }

  /** An error about a field below this mapping, on the line of as much of it as was written. */
  public InputException locate(String field, String problem) {
    String problemShown = Texts.printable(problem);
    if (field.isEmpty()) {
      return new InputException(place.field(), place.parent() == null ? 0 : line(), problemShown);
    }
    // Keys may hold dots themselves, so the longest one that fits is taken.
    for (int end = field.length(); end > 0; end = field.lastIndexOf('.', end - 1)) {
      Value value = entries.get(field.substring(0, end));
      if (value != null) {
        return end < field.length() && value instanceof Mapping inner
            ? inner.locate(field.substring(end + 1), problem)
            : value.error(problemShown);
      }
    }
    return place.key(field, place.parent() == null ? 0 : line()).error(problemShown);
  }

  @Override
  String describe() {
    return "keys with values";
  }

  private static String hint(String key, List<String> known) {
    if (key.contains(":") || key.contains("=")) {
      return "write a colon and a space between a key and its value";
    } else if (known.contains("resources") && ResourceNames.builtInLike(key).isPresent()) {
      return "amounts go under 'resources', as in resources: {cpu: 2, memory: 4Gi}";
    } else if (known.contains("preemption") && PreemptionKeys.ALL.contains(key)) {
      return "it goes under 'preemption'";
    }
    return Suggestions.hint(key, known);
  }
}
