package dev.allot.core.view;

import dev.allot.core.event.Reason;
import dev.allot.core.explain.Explanation;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.ResourceSeconds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command would lead to if no task ended by itself meanwhile. Each {@code after} is a delay
 * from now, above 0 when a timeout must pass first; victims are taken to exit at once.
 *
 * @param explanation for a job of which some tasks would still wait, why
 */
public record DryRun(
    List<Placement> placements,
    List<Victim> victims,
    List<String> warnings,
    @Nullable Explanation explanation) {
  /** Tasks of the submitted job that would start on one node. */
  public record Placement(String node, int tasks, long after) {}

  /**
   * An attempt that would be preempted. For a submission, {@code forJob} is an id not yet given
   * out.
   */
  public record Victim(
      AttemptId attempt,
      String jobName,
      String queue,
      String node,
      Reason reason,
      long forJob,
      String forJobName,
      ResourceSeconds lost,
      long after) {}
}
