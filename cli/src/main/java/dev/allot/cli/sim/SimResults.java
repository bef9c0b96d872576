package dev.allot.cli.sim;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.sim.score.Scorecard;
import dev.allot.sim.trace.Skipped;
import java.util.ArrayList;
import java.util.List;

/** What {@code sim} prints for a history or a comparison. */
final class SimResults {
  private SimResults() {}

  record Replayed(
      @JsonUnwrapped Scorecard scorecard, List<Skipped> skipped, List<String> warnings) {
    List<String> lines() {
      return withSkipped(ScoreTables.of(scorecard), skipped);
    }
  }

  /** One side of a comparison. */
  record Run(String queueFile, @JsonUnwrapped Scorecard scorecard, List<String> warnings) {}

  record Compared(List<Run> runs, List<Skipped> skipped, List<String> warnings) {
    List<String> lines() {
      return withSkipped(ScoreTables.sideBySide(runs.getFirst(), runs.getLast()), skipped);
    }
  }

  private static List<String> withSkipped(List<String> table, List<Skipped> skipped) {
    List<String> lines = new ArrayList<>(table);
    if (!skipped.isEmpty()) {
      lines.add("");
    }
    skipped.forEach(each -> lines.add("Skipped " + each.describe()));
    return lines;
  }
}
