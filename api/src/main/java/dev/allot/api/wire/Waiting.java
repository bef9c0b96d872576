package dev.allot.api.wire;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.allot.core.explain.Explanation;
import dev.allot.core.explain.Finding;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a job's next task has not started.
 *
 * @param blockers what keeps it out of free room
 * @param preemption why taking room does not help, or has not yet
 * @param remedies sentences on what would unblock it
 */
public record Waiting(
    List<Fact> blockers,
    List<Fact> preemption,
    List<String> remedies,
    @Nullable Instant expectedStart) {
  /** A sentence, and in {@code details} the values that it was made from. */
  public record Fact(String kind, String message, Map<String, Object> details) {
    static Fact of(Finding finding) {
      return new Fact(
          snakeCase(finding.getClass().getSimpleName()), finding.describe(), componentsOf(finding));
    }
  }

  public static Waiting of(Explanation explanation) {
    Long start = explanation.expectedStart();
    return new Waiting(
        explanation.blockers().stream().map(Fact::of).toList(),
        explanation.preemption().stream().map(Fact::of).toList(),
        explanation.remedies(),
        start == null ? null : Instant.ofEpochMilli(start));
  }

  private static Map<String, Object> componentsOf(Finding finding) {
    return Json.MAPPER.convertValue(finding, new TypeReference<LinkedHashMap<String, Object>>() {});
  }

  private static String snakeCase(String name) {
    return PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(name);
  }
}
