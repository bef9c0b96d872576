package dev.allot.api.wire;

import static java.util.Objects.requireNonNull;

import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.event.Reason;
import dev.allot.core.event.Standing;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the ledger: a plan that named at least one victim.
 *
 * @param claimant null for an eviction by a node, a drain or an operator, which has no standings or
 *     result either
 * @param cause for an eviction, the node's measurement or the operator's words
 * @param standings the queues on both sides, just before the plan
 * @param result whether the claimant then started, or why not; null while its room is held
 */
public record Preemption(
    String plan,
    Instant at,
    @Nullable Claimant claimant,
    @Nullable String cause,
    List<Victim> victims,
    List<Standing> standings,
    @Nullable PlanResult result,
    @Nullable Instant settledAt) {
  /** The task that room was taken for, or a gang under its task 0 with a node for each member. */
  public record Claimant(String job, String name, String queue, int task, List<String> nodes) {}

  /**
   * An attempt that was given notice.
   *
   * @param outcome null until it is gone. Not {@code preempted} if it ended by itself first, or was
   *     cancelled or lost
   * @param lost its work since its start or last checkpoint, once it is preempted
   */
  public record Victim(
      String job,
      String name,
      String queue,
      int task,
      int attempt,
      String node,
      Reason reason,
      Resources resources,
      Instant killAt,
      @Nullable Outcome outcome,
      @Nullable Instant endedAt,
      ResourceSeconds lost) {
    /** {@code job} is the label of the victim's job, and {@code spec} what was admitted. */
    public static Victim of(Event.Taken notice, String job, JobSpec spec) {
      return new Victim(
          job,
          spec.name(),
          spec.queue(),
          notice.attempt().task(),
          notice.attempt().attempt(),
          notice.node(),
          notice.reason(),
          requireNonNull(spec.resources()),
          Instant.ofEpochMilli(notice.killAt()),
          null,
          null,
          ResourceSeconds.NONE);
    }

    public Victim ended(Outcome how, long at, long lostMillis) {
      return new Victim(
          job,
          name,
          queue,
          task,
          attempt,
          node,
          reason,
          resources,
          killAt,
          how,
          Instant.ofEpochMilli(at),
          lostMillis == 0 ? ResourceSeconds.NONE : ResourceSeconds.of(resources, lostMillis));
    }
  }

  /** {@code job} is the label of the claimant's job, and {@code spec} what was admitted. */
  public static Preemption of(Event.Planned plan, String job, JobSpec spec, List<Victim> victims) {
    return new Preemption(
        Long.toString(plan.plan()),
        Instant.ofEpochMilli(plan.at()),
        new Claimant(job, spec.name(), spec.queue(), plan.task(), plan.nodes()),
        null,
        victims,
        plan.standings(),
        null,
        null);
  }

  /** An eviction, still without its victim. */
  public static Preemption of(Event.Evicted eviction) {
    return new Preemption(
        Long.toString(eviction.plan()),
        Instant.ofEpochMilli(eviction.at()),
        null,
        eviction.cause(),
        List.of(),
        List.of(),
        null,
        null);
  }

  public Preemption settled(PlanResult how, long when) {
    return new Preemption(
        plan, at, claimant, cause, victims, standings, how, Instant.ofEpochMilli(when));
  }

  public Preemption withVictims(List<Victim> others) {
    return new Preemption(plan, at, claimant, cause, others, standings, result, settledAt);
  }

  /** Whether the claimant never used the room. */
  public boolean fruitless() {
    return result != null && result != PlanResult.STARTED;
  }
}
