package dev.allot.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One line of the table: Allot's figure, those of peers in order, and perhaps a target. */
public record Row(
    String measure, String unit, double allot, Map<String, Double> peers, @Nullable Target target) {
  private static final String COLUMNS = "%-66s %14s  %-46s %9s  %s";

  static final String HEADER = COLUMNS.formatted("Measure", "Allot", "Peers", "Ratio", "Target");
  static final String MET = ": met";
  static final String MISSED = ": MISSED";

  public static Row of(String measure, String unit, double allot) {
    return new Row(measure, unit, allot, Map.of(), null);
  }

  public Row beside(String peer, double figure) {
    Map<String, Double> more = new LinkedHashMap<>(peers);
    more.put(peer, figure);
    return new Row(measure, unit, allot, more, target);
  }

  public Row wanting(Target wanted) {
    return new Row(measure, unit, allot, peers, wanted);
  }

  /** The ratio is Allot's figure over the best peer's, or without a target over each peer's. */
  String format(boolean judged) {
    Map<String, Double> compared = peers;
    String verdict = "";
    if (target != null) {
      OptionalDouble best = target.best(peers.values());
      compared = best.isPresent() ? Map.of("", best.getAsDouble()) : Map.of();
      verdict =
          target
              + (target.isRelative() && best.isEmpty()
                  ? ": no peer"
                  : !judged ? ": not judged" : target.isMet(allot, best) ? MET : MISSED);
    }
    return COLUMNS
        .formatted(
            measure,
            (number(allot) + " " + unit).strip(),
            peers.entrySet().stream()
                .map(peer -> peer.getKey() + " " + number(peer.getValue()))
                .collect(Collectors.joining(", ")),
            compared.values().stream()
                .map(peer -> peer == 0 ? "-" : number(allot / peer) + "x")
                .collect(Collectors.joining(" ")),
            verdict)
        .stripTrailing();
  }

  static String number(double value) {
    int decimals =
        value == Math.rint(value) || Math.abs(value) >= 1000
            ? 0
            : Math.abs(value) >= 100 ? 1 : Math.abs(value) >= 1 ? 2 : 3;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }
}
