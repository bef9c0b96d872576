package dev.allot.api.agent;

import java.util.List;

/**
 * All that one storage provider of a node has.
 *
 * @param name unique on its node
 * @param ready false until it has recovered; it drops operations until then, and its pools may be
 *     missing
 * @param version changes at each start, when a pool's capacity changes and when an operation that
 *     needs no plugin fails
 * @param operations the ids of those that are pending, or whose status is not yet acknowledged
 */
public record ProviderState(
    String type,
    String name,
    boolean ready,
    String version,
    List<Pool> pools,
    List<Disk> disks,
    List<String> operations) {
  /** The name of the built-in provider. */
  public static final String LOCAL = "local";

  /** The profile of the built-in provider's pool. */
  public static final String DEFAULT_PROFILE = "default";

  public enum Form {
    /** Space that is set aside, and nothing more. */
    RESERVED,
    FILESYSTEM,
    BLOCK
  }

  /**
   * The space of one profile.
   *
   * @param capacity in bytes, its disks included
   * @param free the bytes that can still be reserved
   * @param forms what its reservations can be made into
   */
  public record Pool(String profile, long capacity, long free, List<Form> forms) {}

  /**
   * A part of a pool.
   *
   * @param persistent whether it holds data, and so can be given to tasks
   */
  public record Disk(
      String id, String profile, String queue, long bytes, Form form, boolean persistent) {}
}
