package dev.allot.api.wire;

import dev.allot.api.agent.Operation;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One step in making or destroying a volume.
 *
 * @param message why it failed or was dropped
 */
public record StorageOperation(
    String id,
    Operation.Type type,
    String volume,
    String node,
    String provider,
    State state,
    @Nullable String message,
    Instant startedAt,
    @Nullable Instant endedAt) {
  public enum State {
    PENDING,
    FINISHED,
    FAILED,
    DROPPED
  }
}
