package dev.allot.api.wire;

import java.util.List;

/** {@code GET /pools}: the pools of the connected nodes. */
public record PoolList(List<Pool> pools) {
  /**
   * Room for volumes of one profile.
   *
   * @param free in bytes
   * @param filesystems whether it makes filesystems
   * @param blocks whether it makes block devices
   */
  public record Pool(
      String node,
      String provider,
      String profile,
      long free,
      boolean filesystems,
      boolean blocks) {}
}
