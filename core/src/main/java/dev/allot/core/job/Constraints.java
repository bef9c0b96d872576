package dev.allot.core.job;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a job asks of nodes' labels, by label. */
public record Constraints(Map<String, Rule> byLabel) {
  public static final Constraints NONE = new Constraints(Map.of());

  /**
   * What is asked of one label. A node may lack it only if the rule is nothing but {@code not}.
   *
   * @param oneOf empty if any value will do
   * @param atMost how many of the job's tasks may share one value, or 0 for any number
   */
  public record Rule(List<String> oneOf, List<String> not, int atMost) {
    public Rule {
      oneOf = List.copyOf(new TreeSet<>(oneOf));
      not = List.copyOf(new TreeSet<>(not));
    }

    public static Rule anyOf(List<String> values) {
      return new Rule(values, List.of(), 0);
    }

    public boolean allows(@Nullable String value) {
      return value == null
          ? oneOf.isEmpty() && atMost == 0
          : (oneOf.isEmpty() || Collections.binarySearch(oneOf, value) >= 0)
              && Collections.binarySearch(not, value) < 0;
    }
  }

  public Constraints {
    byLabel =
        byLabel.isEmpty() ? Map.of() : Collections.unmodifiableSortedMap(new TreeMap<>(byLabel));
  }

  /** Each label must have just that value. */
  public static Constraints exactly(Map<String, String> labels) {
    Map<String, Rule> rules = new HashMap<>();
    labels.forEach((label, value) -> rules.put(label, Rule.anyOf(List.of(value))));
    return new Constraints(rules);
  }

  /** The first label whose rule these labels break. */
  public @Nullable String unmetBy(Map<String, String> labels) {
    if (!byLabel.isEmpty()) {
      for (Map.Entry<String, Rule> rule : byLabel.entrySet()) {
        if (!rule.getValue().allows(labels.get(rule.getKey()))) {
          return rule.getKey();
        }
      }
    }
    return null;
  }

  /** Whether any rule bounds the tasks for each value. */
  public boolean spreads() {
    return !byLabel.isEmpty() && byLabel.values().stream().anyMatch(rule -> rule.atMost() > 0);
  }
}
