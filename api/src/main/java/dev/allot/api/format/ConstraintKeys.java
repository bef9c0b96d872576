package dev.allot.api.format;

import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads and writes what a job, or a queue, asks of nodes' labels. */
final class ConstraintKeys {
  private static final int MAX_VALUES = 1000;

  private ConstraintKeys() {}

  /** A rule is a value, a list of values, or keys: {@code one_of}, {@code not}, {@code at_most}. */
  static Constraints read(Value value) {
    return new Constraints(Fields.byLabel(value, ConstraintKeys::rule));
  }

  static Map<String, Object> toTree(Constraints constraints) {
    Map<String, Object> tree = new TreeMap<>();
    constraints.byLabel().forEach((label, rule) -> tree.put(label, toTree(rule)));
    return tree;
  }

  private static Object toTree(Constraints.Rule rule) {
    if (rule.not().isEmpty() && rule.atMost() == 0) {
      return rule.oneOf().size() == 1 ? rule.oneOf().getFirst() : rule.oneOf();
    }
    return new Tree()
        .putList("one_of", rule.oneOf())
        .putList("not", rule.not())
        .put("at_most", rule.atMost() == 0 ? null : rule.atMost())
        .toMap();
  }

  private static Constraints.Rule rule(Value value) {
    if (!(value instanceof Mapping keys)) {
      return Constraints.Rule.anyOf(values(value));
    }
    keys.allowOnly(List.of("one_of", "not", "at_most"));
    Constraints.Rule rule =
        new Constraints.Rule(
            keys.get("one_of").map(ConstraintKeys::values).orElse(List.of()),
            keys.get("not").map(ConstraintKeys::values).orElse(List.of()),
            keys.get("at_most").map(most -> most.integer(1, JobSpec.MAX_COUNT)).orElse(0));
    if (rule.equals(Constraints.Rule.anyOf(List.of()))) {
      throw keys.error("asks for nothing; give a value, or one_of, not or at_most");
    } else if (!rule.oneOf().isEmpty() && rule.oneOf().stream().noneMatch(rule::allows)) {
      throw keys.error("'not' rules out every value of 'one_of'");
    }
    return rule;
  }

  private static List<String> values(Value value) {
    List<Value> values = value.oneOrMore();
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      throw value.error("must have from 1 to " + MAX_VALUES + " values");
    }
    return values.stream().map(Fields::name).toList();
  }
}
