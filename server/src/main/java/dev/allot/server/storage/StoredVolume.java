package dev.allot.server.storage;

import dev.allot.api.agent.Operation;
import dev.allot.api.format.VolumeFile;
import org.jspecify.annotations.Nullable;

/**
 * How far a volume has come.
 *
 * @param bytesTogether its size with those of the new volumes that must share its pool
 * @param site null while it has no disk
 * @param step the operation that is under way or comes next; null if it is ready or has no disk
 * @param operation the id under which the step was sent, until its status is in
 * @param setback what has gone wrong since it last came nearer to its goal
 */
record StoredVolume(
    VolumeFile wanted,
    long bytesTogether,
    long createdAt,
    @Nullable Site site,
    Operation.@Nullable Type step,
    @Nullable String operation,
    @Nullable Setback setback) {

  /** One profile of one provider. */
  record Pool(String node, String provider, String profile) {}

  record Site(Pool pool, String disk) {}

  /**
   * @param count how many there have been in a row
   * @param failure a sentence about the last step that failed; null if steps were only dropped
   */
  record Setback(int count, long retryAt, String node, @Nullable String failure) {}

  static StoredVolume unplaced(VolumeFile wanted, long bytesTogether, long now) {
    return new StoredVolume(wanted, bytesTogether, now, null, null, null, null);
  }

  String name() {
    return wanted.name();
  }

  @Nullable String node() {
    return site == null ? null : site.pool().node();
  }

  @Nullable String failure() {
    return setback == null ? null : setback.failure();
  }

  StoredVolume at(@Nullable Site other) {
    Operation.Type first = other == null ? null : Operation.Type.RESERVE;
    return new StoredVolume(wanted, bytesTogether, createdAt, other, first, null, setback);
  }

  StoredVolume before(Operation.@Nullable Type next) {
    return new StoredVolume(wanted, bytesTogether, createdAt, site, next, null, setback);
  }

  StoredVolume sentAs(String id) {
    return new StoredVolume(wanted, bytesTogether, createdAt, site, step, id, setback);
  }

  StoredVolume with(@Nullable Setback other) {
    return new StoredVolume(wanted, bytesTogether, createdAt, site, step, operation, other);
  }
}
