package dev.allot.core.explain;

import dev.allot.core.job.Dependency;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.text.Words;
import java.util.Optional;

/** Something other than a lack of room that a job's tasks wait for. */
public sealed interface Pause extends Finding {
  record OnHold(long job) implements Pause {
    @Override
    public String describe() {
      return "It is on hold.";
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of("Run 'allot release %d'.".formatted(job));
    }
  }

  record AfterJob(long job, Dependency.On on) implements Pause {
    @Override
    public String describe() {
      return "It starts after job %d has %s."
          .formatted(
              job,
              switch (on) {
                case SUCCESS -> "succeeded";
                case FAILURE -> "failed";
                case EITHER -> "ended";
              });
    }
  }

  record MaxRunning(int tasks, int maxRunning) implements Pause {
    @Override
    public String describe() {
      return "%s for earlier ones to end, since its max_running is %d."
          .formatted(Words.count(tasks, "task", "waits", "wait"), maxRunning);
    }
  }

  record SilentNode(int tasks, String node, boolean lost, OnLostNode onLostNode) implements Pause {
    @Override
    public String describe() {
      return "%s on %s, which is %s. %s"
          .formatted(
              Words.count(tasks, "task", "is", "are"),
              node,
              lost ? "lost" : "not connected",
              onLostNode == OnLostNode.REPLACE
                  ? "They are replaced once it counts as lost."
                  : "They may still be running there, so they are not replaced until they are known"
                      + " to have stopped.");
    }

    @Override
    public Optional<String> remedy() {
      return Optional.of(
          "Bring %s back or, if it is dead, run 'allot node remove %s'.".formatted(node, node));
    }
  }
}
