package dev.allot.core.explain;

import dev.allot.core.resource.Resources;
import dev.allot.core.text.Words;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that keeps a task out of free room. */
public sealed interface Blocker extends Finding {

  record BackingOff(int failures, Duration remaining) implements Blocker {
    @Override
    public String describe() {
      return "It has failed %s and is retried in %s."
          .formatted(Words.count(failures, "time"), Words.duration(remaining));
    }
  }

  record GangStopping(int members) implements Blocker {
    @Override
    public String describe() {
      return "%s still stopping; a gang starts again only when all are gone."
          .formatted(Words.count(members, "member", "is", "are"));
    }
  }

  record RoomHeld(int tasks, int stillStopping, Duration atMost) implements Blocker {
    @Override
    public String describe() {
      return "Room is held for %s; %s still stopping, and will be killed within %s."
          .formatted(
              Words.count(tasks, "task"),
              Words.count(stillStopping, "other task", "is", "are"),
              Words.duration(atMost));
    }
  }

  record LimitReached(
      String queue, String resource, Resources limit, Resources used, Resources needed)
      implements Blocker {
    @Override
    public String describe() {
      return "Queue '%s' is limited to %s and uses %s; the task needs %s."
          .formatted(
              queue,
              Words.amount(resource, limit),
              Words.amount(resource, used),
              Words.amount(resource, needed));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Raise the limit of '%s' to %s, or wait for its tasks to end."
              .formatted(queue, Words.amount(resource, used.plus(needed))));
    }
  }

  record NoNodes() implements Blocker {
    @Override
    public String describe() {
      return "The cluster has no nodes.";
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of("Start an agent.");
    }
  }

  /** {@code value} lists those that will do, and is null if any will. */
  record WrongLabel(int nodes, String label, @Nullable String value) implements Blocker {
    @Override
    public String describe() {
      return "%s the label %s.".formatted(Words.count(nodes, "node", "lacks", "lack"), wanted());
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Add a node with the label %s, or do without that constraint.".formatted(wanted()));
    }

    private String wanted() {
      return value == null ? label : label + "=" + value;
    }
  }

  record ExcludedLabel(int nodes, String label, String value) implements Blocker {
    @Override
    public String describe() {
      return "%s the label %s=%s, which it avoids."
          .formatted(Words.count(nodes, "node", "has", "have"), label, value);
    }
  }

  record SpreadFull(int nodes, String label, int atMost) implements Blocker {
    @Override
    public String describe() {
      return "It allows %s for each %s, which rules out %s."
          .formatted(Words.count(atMost, "task"), label, Words.count(nodes, "node"));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Add a node with another value of '%s', or raise at_most.".formatted(label));
    }
  }

  record Dedicated(int nodes) implements Blocker {
    @Override
    public String describe() {
      return "%s dedicated to other queues.".formatted(Words.count(nodes, "node", "is", "are"));
    }
  }

  /** {@code node} is one of them, and {@code reason} its own. */
  record Cordoned(int nodes, String node, String reason) implements Blocker {
    @Override
    public String describe() {
      return "%s cordoned (%s: %s)."
          .formatted(Words.count(nodes, "suitable node", "is", "are"), node, reason);
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Once %s is fit for work, run 'allot node resume %s'.".formatted(node, node));
    }
  }

  record WrongUser(int nodes, String user) implements Blocker {
    @Override
    public String describe() {
      return "%s only the jobs of the account that started its agent, which is not '%s'."
          .formatted(Words.count(nodes, "node", "runs", "run"), user);
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of("Start an agent as root, or as '%s'.".formatted(user));
    }
  }

  record TooSmall(int nodes, String resource, Resources needed, Resources largest)
      implements Blocker {
    @Override
    public String describe() {
      return "%s less than %s in all; the most is %s."
          .formatted(
              Words.count(nodes, "node", "has", "have"),
              Words.amount(resource, needed),
              Words.amount(resource, largest));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Add a node with at least %s, or ask for less."
              .formatted(Words.amount(resource, needed)));
    }
  }

  record Unreachable(int nodes) implements Blocker {
    @Override
    public String describe() {
      return "%s not connected.".formatted(Words.count(nodes, "suitable node", "is", "are"));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of("Reconnect the agents that are away.");
    }
  }

  /** {@code largestGap} is what the node with most of the resource has free. */
  record NoRoom(int nodes, String resource, Resources needed, Resources largestGap, String node)
      implements Blocker {
    @Override
    public String describe() {
      return "%s less than %s free; the most free on any is %s, on %s."
          .formatted(
              Words.count(nodes, "node", "has", "have"),
              Words.amount(resource, needed),
              Words.amount(resource, largestGap),
              node);
    }

    @Override
    public Optional<String> remedy() {
      Resources missing = Resources.of(resource, needed.get(resource) - largestGap.get(resource));
      return Optional.of(
          "Wait for another %s to come free on %s, or ask for less."
              .formatted(Words.amount(resource, missing), node));
    }
  }

  record NoDevice(int nodes, Resources needed) implements Blocker {
    @Override
    public String describe() {
      return "%s %s free only in pieces, or on devices that another user's tasks have."
          .formatted(
              Words.count(nodes, "node", "has", "have"), Words.amount(Resources.GPU, needed));
    }
  }

  record NothingToLend(
      int nodes, String resource, Resources needed, Resources largestGap, String node)
      implements Blocker {
    @Override
    public String describe() {
      return "%s less than %s unused to lend; the most is %s, on %s."
          .formatted(
              Words.count(nodes, "node", "has", "have"),
              Words.amount(resource, needed),
              Words.amount(resource, largestGap),
              node);
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Wait until other tasks use less %s, or submit it in the standard tier."
              .formatted(resource));
    }
  }

  record VolumeNotReady(String volume, String note) implements Blocker {
    @Override
    public String describe() {
      return "Volume '%s' is not ready. %s".formatted(volume, note).strip();
    }
  }

  record VolumeNodeMissing(String volume, String node) implements Blocker {
    @Override
    public String describe() {
      return "Volume '%s' is on %s, which is not connected.".formatted(volume, node);
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of("Start the agent of " + node + " again, on its data directory.");
    }
  }

  record VolumesApart(String volume, String other) implements Blocker {
    @Override
    public String describe() {
      return "One task needs both volume '%s' and volume '%s', which are on different nodes."
          .formatted(volume, other);
    }
  }

  record VolumesElsewhere(int nodes) implements Blocker {
    @Override
    public String describe() {
      return "%s its volumes.".formatted(Words.count(nodes, "node", "lacks", "lack"));
    }
  }

  record GangTooWide(int members, int fit, @Nullable String same, boolean fitsWhenEmpty)
      implements Blocker {
    @Override
    public String describe() {
      return "The gang's %d members must start together%s, and there is free room for %d%s."
          .formatted(
              members,
              same == null ? "" : " on one " + same,
              fit,
              fitsWhenEmpty ? "" : "; even an empty cluster would not hold them");
    }

    @Override
    public Optional<String> remedy() {
      return fitsWhenEmpty ? Optional.empty() : Optional.of("Add nodes, or make the gang smaller.");
    }
  }

  /**
   * {@code startsIn} is null when the other job has starved and nothing shows when it will start.
   */
  record Reserved(long job, String queue, @Nullable Duration startsIn) implements Blocker {
    @Override
    public String describe() {
      return "The free room is reserved for job %d of queue '%s', which %s."
          .formatted(
              job,
              queue,
              startsIn == null
                  ? "has waited past its starvation_timeout"
                  : "can start in " + Words.duration(startsIn));
    }

    @Override
    public Optional<String> remedy() {
      return Optional.ofNullable(startsIn)
          .map(
              gap ->
                  "Submit it with a time_limit under %s, so that it ends before job %d starts."
                      .formatted(Words.duration(gap), job));
    }
  }

  record JobsAhead(int jobs, String queue) implements Blocker {
    @Override
    public String describe() {
      return "%s ahead of it in queue '%s'."
          .formatted(Words.count(jobs, "waiting job", "is", "are"), queue);
    }
  }
}
