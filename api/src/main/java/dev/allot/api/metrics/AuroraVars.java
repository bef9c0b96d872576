package dev.allot.api.metrics;

import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.Tier;
import java.util.SortedMap;
import java.util.TreeMap;

/** The preemptor's counters, as Aurora's {@code /vars} names them. */
public final class AuroraVars {
  private AuroraVars() {}

  public static SortedMap<String, Long> of(Figures figures) {
    SortedMap<String, Long> vars = new TreeMap<>();
    figures
        .searches()
        .forEach(
            (tier, searches) -> {
              vars.merge("preemptor_attempts_for_" + suffix(tier), searches.made(), Long::sum);
              vars.merge(
                  "preemptor_no_slots_found_for_" + suffix(tier), searches.failed(), Long::sum);
            });
    for (QueueFigures.Preemptions victims : figures.root().total().preemptions()) {
      vars.merge(
          "preemptor_tasks_preempted_" + suffix(victims.tier()), victims.attempts(), Long::sum);
    }
    // A node's labels come in the message with which it joins, so no search meets one without.
    vars.put("preemptor_missing_attributes", 0L);
    return vars;
  }

  private static String suffix(Tier tier) {
    return tier == Tier.PRODUCTION ? "prod" : "non_prod";
  }
}
