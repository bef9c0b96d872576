package dev.allot.sim.trace;

import dev.allot.core.text.Words;

/** So many rows were left out for one reason. */
public record Skipped(String reason, long rows, int firstLine) {
  Skipped plus(Skipped other) {
    return new Skipped(reason, rows + other.rows, Math.min(firstLine, other.firstLine));
  }

  public String describe() {
    return "%s, the first on line %d: %s".formatted(Words.count(rows, "row"), firstLine, reason);
  }
}
