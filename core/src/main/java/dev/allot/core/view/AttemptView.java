package dev.allot.core.view;

import dev.allot.core.job.AttemptId;
import dev.allot.core.job.StopCause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that has room on a node.
 *
 * @param gpus its devices, numbered from 0 on the node
 * @param savedAt its last checkpoint, or its start
 * @param stop null until it is told to stop
 * @param gangNodes the node of each member of its gang, by task; empty if it is in none
 * @param healthy whether it is a service's, fit to serve, and not told to stop
 */
public record AttemptView(
    AttemptId id,
    String node,
    List<Integer> gpus,
    long startedAt,
    long savedAt,
    @Nullable Stop stop,
    List<String> gangNodes,
    boolean healthy) {
  /** An order to stop. */
  public record Stop(StopCause cause, long killAt) {}
}
