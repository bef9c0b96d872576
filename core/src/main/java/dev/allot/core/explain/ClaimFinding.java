package dev.allot.core.explain;

import dev.allot.core.preemption.Ruling;
import dev.allot.core.resource.Resources;
import dev.allot.core.text.Words;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A reason why a waiting task has not taken the room that it needs. */
public sealed interface ClaimFinding extends Finding {

  record NoNodeWouldDo() implements ClaimFinding {
    @Override
    public String describe() {
      return "Preemption cannot help: other tasks are not what is in the way.";
    }
  }

  record FreeRoomIsEnough() implements ClaimFinding {
    @Override
    public String describe() {
      return "Nothing is preempted for a task that fits in free room.";
    }
  }

  record Revocable() implements ClaimFinding {
    @Override
    public String describe() {
      return "A revocable task preempts nothing.";
    }
  }

  record ClaimsDisabled(String queue) implements ClaimFinding {
    @Override
    public String describe() {
      return "Queue '%s' does not preempt: its preemption has enabled: false.".formatted(queue);
    }
  }

  record BudgetSpent(int plansWon) implements ClaimFinding {
    @Override
    public String describe() {
      return "The task has already won %s and was preempted again each time, so it now waits for free room."
          .formatted(Words.count(plansWon, "preemption"));
    }
  }

  record NoLowerRank(String queue) implements ClaimFinding {
    @Override
    public String describe() {
      return "No task of lower rank runs in queue '%s'.".formatted(queue);
    }
  }

  /** {@code remaining} is null if the timeout is never. */
  record TimeoutPending(String setting, @Nullable Duration remaining) implements ClaimFinding {
    @Override
    public String describe() {
      return remaining == null
          ? "It has a claim, but %s is never.".formatted(setting)
          : "Its %s passes in %s.".formatted(setting, Words.duration(remaining));
    }
  }

  /** {@code resource} is null if nothing that the task asks for is guaranteed. */
  record NotGuaranteed(String queue, @Nullable String resource) implements ClaimFinding {
    @Override
    public String describe() {
      return resource == null
          ? "Queue '%s' is guaranteed nothing that the task asks for.".formatted(queue)
          : "Queue '%s' is guaranteed no %s, which other queues are.".formatted(queue, resource);
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "A guarantee for queue '%s' would let it take borrowed room.".formatted(queue));
    }
  }

  record OverGuarantee(String queue, String resource, Resources guarantee, Resources useWithTask)
      implements ClaimFinding {
    @Override
    public String describe() {
      return "With the task, queue '%s' would use %s, over its guarantee of %s."
          .formatted(queue, Words.amount(resource, useWithTask), Words.amount(resource, guarantee));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "A guarantee of %s for queue '%s' would let it take borrowed room."
              .formatted(Words.amount(resource, useWithTask), queue));
    }
  }

  record OverFairShare(String queue, String resource, Resources fairShare, Resources useWithTask)
      implements ClaimFinding {
    @Override
    public String describe() {
      return "With the task, queue '%s' would use %s, over its fair share of %s."
          .formatted(queue, Words.amount(resource, useWithTask), Words.amount(resource, fairShare));
    }
  }

  record NearFairShare(String queue, Resources use, Resources fairShare, double threshold)
      implements ClaimFinding {
    @Override
    public String describe() {
      return "Queue '%s' uses %s of its fair share of %s, and claims it only below %d%%."
          .formatted(queue, use, fairShare, Math.round(100 * threshold));
    }
  }

  record Shielded(int tasks, Ruling.Shield by) implements ClaimFinding {
    @Override
    public String describe() {
      return Words.count(tasks, "running task", "is", "are")
          + switch (by) {
            case NOT_OUTRANKED -> " in its own queue, at its rank or above.";
            case NO_GROUND -> " beyond the reach of its claim.";
            case PRODUCTION -> " in the production tier.";
            case NOT_PREEMPTIBLE -> " in a queue with preemptible: false.";
            case COVERED -> " covered by a guarantee.";
            case WITHIN_FAIR_SHARE -> " within another queue's fair share.";
            case TOO_YOUNG -> " younger than min_runtime.";
            case UNREACHABLE -> " on a node that is not connected.";
          };
    }
  }

  record TooFewVictims(int takeable) implements ClaimFinding {
    @Override
    public String describe() {
      return takeable == 0
          ? "It may claim room, but there is no task that it may take."
          : "It could take %s, but no set that may go together makes room for it."
              .formatted(Words.count(takeable, "task"));
    }
  }

  record WillPreempt(int victims, Duration after) implements ClaimFinding {
    @Override
    public String describe() {
      return "As things stand, it will preempt %s in %s."
          .formatted(Words.count(victims, "task"), Words.duration(after));
    }
  }
}
