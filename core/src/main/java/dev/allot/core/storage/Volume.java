package dev.allot.core.storage;

import org.jspecify.annotations.Nullable;

/**
 * Disk that outlives tasks. The scheduler knows only whose it is, how large, and where.
 *
 * @param node null until the driver has chosen one
 * @param note while it is not ready, a sentence that says why; otherwise empty
 */
public record Volume(
    String name, String queue, long bytes, @Nullable String node, State state, String note) {
  /** Tasks use a volume only while it is ready. */
  public enum State {
    CREATING,
    READY,
    DESTROYING
  }

  static Volume wanted(String name, String queue, long bytes) {
    return new Volume(name, queue, bytes, null, State.CREATING, "");
  }
}
