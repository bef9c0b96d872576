package dev.allot.bench.scheduling;

import static java.util.Objects.requireNonNull;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The schedulers that are compared. */
enum Entrant {
  ALLOT("Allot"),
  FAIR("Fair"),
  CAPACITY("Capacity");

  final String title;

  Entrant(String title) {
    this.title = title;
  }

  static List<Entrant> of(Run run) {
    return run.alone() ? List.of(ALLOT) : List.of(values());
  }

  /** One figure of each entrant's results. */
  static <T> Row row(
      String measure, String unit, Map<Entrant, T> results, ToDoubleFunction<T> figure) {
    Row row = Row.of(measure, unit, figure.applyAsDouble(requireNonNull(results.get(ALLOT))));
    for (Entrant peer : List.of(FAIR, CAPACITY)) {
      T result = results.get(peer);
      row = result == null ? row : row.beside(peer.title, figure.applyAsDouble(result));
    }
    return row;
  }

  /** YARN's metrics are static, so only the latest of its contenders may be used. */
  Contender start(Run run, Workload workload) {
    return switch (this) {
      case ALLOT -> new AllotContender(workload);
      case FAIR -> new FairContender(workload, run.directory("fair"));
      case CAPACITY -> new CapacityContender(workload);
    };
  }
}
