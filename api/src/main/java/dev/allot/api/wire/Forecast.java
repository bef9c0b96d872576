package dev.allot.api.wire;

import dev.allot.core.event.Reason;
import dev.allot.core.explain.Explanation;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.view.DryRun;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would follow if no task ended by itself meanwhile: 200 to {@code POST /jobs?dry_run=true}
 * and {@code PUT /queues?dry_run=true}. Each {@code after} is a delay from now.
 *
 * @param waiting for a job of which some tasks would still wait, why
 */
public record Forecast(
    List<Placement> placements,
    List<Victim> victims,
    List<String> warnings,
    @Nullable Waiting waiting) {
  /** Tasks of the job that would start on one node. */
  public record Placement(String node, int tasks, Duration after) {}

  /** An attempt that would be preempted. For a submission, {@code forJob} is not yet given out. */
  public record Victim(
      String job,
      String name,
      String queue,
      int task,
      String node,
      Reason reason,
      String forJob,
      String forName,
      ResourceSeconds lost,
      Duration after) {}

  public static Forecast of(DryRun run) {
    Explanation explanation = run.explanation();
    return new Forecast(
        run.placements().stream()
            .map(p -> new Placement(p.node(), p.tasks(), Duration.ofMillis(p.after())))
            .toList(),
        run.victims().stream().map(Forecast::victim).toList(),
        run.warnings(),
        explanation == null ? null : Waiting.of(explanation));
  }

  private static Victim victim(DryRun.Victim victim) {
    return new Victim(
        Long.toString(victim.attempt().job()),
        victim.jobName(),
        victim.queue(),
        victim.attempt().task(),
        victim.node(),
        victim.reason(),
        Long.toString(victim.forJob()),
        victim.forJobName(),
        victim.lost(),
        Duration.ofMillis(victim.after()));
  }
}
