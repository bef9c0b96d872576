package dev.allot.bench;

import dev.allot.bench.large.LargeBenchmark;
import dev.allot.bench.live.LendingBenchmark;
import dev.allot.bench.live.LiveBenchmark;
import dev.allot.bench.live.SoakBenchmark;
import dev.allot.bench.scheduling.ClaimBenchmark;
import dev.allot.bench.scheduling.CoreBenchmark;
import dev.allot.bench.scheduling.PlacementBenchmark;
import dev.allot.bench.traces.TraceBenchmark;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What can be measured on its own. */
enum Part {
  FILL,
  CLAIMS,
  SHAPES,
  CORE,
  LIVE,
  LARGE,
  LENDING,
  TRACES,
  SOAK;

  /** For the help text. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(values()).map(Part::toString).iterator();
    }
  }

  static List<Part> named(String name) {
    return Stream.of(values())
        .filter(part -> name.equals("all") ? part != SOAK : name.equals(part.toString()))
        .toList();
  }

  void measure(Run run) throws Exception {
    switch (this) {
      case FILL -> PlacementBenchmark.fill(run);
      case CLAIMS -> ClaimBenchmark.run(run);
      case SHAPES -> PlacementBenchmark.shapes(run);
      case CORE -> CoreBenchmark.run(run);
      case LIVE -> LiveBenchmark.run(run);
      case LARGE -> LargeBenchmark.run(run);
      case LENDING -> LendingBenchmark.run(run);
      case TRACES -> TraceBenchmark.run(run);
      case SOAK -> SoakBenchmark.run(run);
    }
  }

  boolean startsServers() {
    return Set.of(LIVE, LARGE, LENDING, SOAK).contains(this);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
