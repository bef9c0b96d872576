package dev.allot.api.wire;

import dev.allot.core.job.Outcome;
import dev.allot.core.job.StopCause;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One start of one task.
 *
 * @param outcome null while it has room
 * @param stopCause why it was told to stop, if it was
 * @param measured null until its node has measured it
 */
public record AttemptStatus(
    int task,
    int attempt,
    String node,
    Instant startedAt,
    @Nullable StopCause stopCause,
    @Nullable Instant endedAt,
    @Nullable Outcome outcome,
    @Nullable Integer exitCode,
    @Nullable String detail,
    @Nullable MeasuredUse measured) {
  /** For those who may not see the command, which a failure to launch it quotes. */
  public AttemptStatus withoutDetail() {
    return new AttemptStatus(
        task, attempt, node, startedAt, stopCause, endedAt, outcome, exitCode, null, measured);
  }
}
