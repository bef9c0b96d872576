package dev.allot.sim;

import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.metrics.AuroraVars;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.QueueBean;
import dev.allot.core.text.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The {@code vars}, {@code snapshot} and {@code jmx} keys of an expectation. */
final class MetricChecks {
  private static final String AT_LEAST = ">=";

  /** A third of a share has no exact spelling. */
  private static final double TOLERANCE = 1e-6;

  /** What one metric should be. A metric that is absent is null. */
  private record Wanted(String text, Predicate<@Nullable Number> accepts) {}

  private MetricChecks() {}

  static Function<Simulation, List<String>> vars(Value value) {
    Map<String, Wanted> wanted = wanted(value);
    return simulation -> differences("", wanted, AuroraVars.of(simulation.figures()));
  }

  static Function<Simulation, List<String>> snapshot(Value value) {
    Map<String, Wanted> wanted = wanted(value);
    return simulation -> differences("", wanted, MesosSnapshot.of(simulation.figures()).values());
  }

  /** A queue that is given as null must not exist. */
  static Function<Simulation, List<String>> jmx(Value value) {
    Map<String, @Nullable Map<String, Wanted>> queues = new LinkedHashMap<>();
    value
        .mapping()
        .entries()
        .forEach((path, bean) -> queues.put(path, bean.isNull() ? null : wanted(bean)));
    return simulation -> {
      Map<String, Map<String, Number>> beans = QueueBean.attributesByPath(simulation.figures());
      List<String> differences = new ArrayList<>();
      queues.forEach(
          (path, wanted) -> {
            Map<String, Number> bean = beans.get(path);
            String queue = Texts.quote(path);
            if (wanted == null) {
              if (bean != null) {
                differences.add("expected no queue " + queue + " but found one");
              }
            } else if (bean != null) {
              differences.addAll(differences(" of " + queue, wanted, bean));
            } else if (wanted.values().stream().anyMatch(each -> !each.accepts().test(null))) {
              differences.add(
                  "there is no queue " + queue + Suggestions.ifNear(path, beans.keySet()));
            }
          });
      return differences;
    };
  }

  private static Map<String, Wanted> wanted(Value metrics) {
    Map<String, Wanted> wanted = new LinkedHashMap<>();
    metrics
        .mapping()
        .entries()
        .forEach(
            (name, value) ->
                wanted.put(
                    name,
                    value.isNull()
                        ? new Wanted("absent", found -> found == null)
                        : value.parse(MetricChecks::parse)));
    return wanted;
  }

  private static Wanted parse(String text) {
    String bare = text.strip();
    boolean atLeast = bare.startsWith(AT_LEAST);
    String digits = atLeast ? bare.substring(AT_LEAST.length()).strip() : bare;
    double number;
    try {
      number = new BigDecimal(digits).doubleValue();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "expected a number, '>=N' or null but found " + Texts.quote(text), e);
    }
    double most = atLeast ? Double.POSITIVE_INFINITY : number + TOLERANCE;
    return new Wanted(
        atLeast ? "at least " + digits : digits,
        found ->
            found != null
                && found.doubleValue() >= number - TOLERANCE
                && found.doubleValue() <= most);
  }

  private static List<String> differences(
      String owner, Map<String, Wanted> wanted, Map<String, ? extends Number> metrics) {
    List<String> differences = new ArrayList<>();
    wanted.forEach(
        (name, each) -> {
          Number found = metrics.get(name);
          if (!each.accepts().test(found)) {
            differences.add(
                "expected %s%s to be %s but %s"
                    .formatted(
                        Texts.printable(name),
                        owner,
                        each.text(),
                        found == null
                            ? "it is absent" + Suggestions.ifNear(name, metrics.keySet())
                            : "found " + found));
          }
        });
    return differences;
  }
}
