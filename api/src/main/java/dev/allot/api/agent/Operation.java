package dev.allot.api.agent;

/**
 * One change to a provider's disks. A disk begins as reserved space, is made a filesystem or a
 * block device, and is then given data that tasks can use; three operations undo those steps. An
 * operation whose result is already there finishes, also the undoing of a disk that is unknown.
 *
 * @param id chosen by the server; an operation that was dropped is tried again under a new one
 * @param disk chosen by the server for the disk's whole life, and never used again: up to 64 ASCII
 *     letters, digits and '-'
 * @param profile the pool; this and the rest are read only by {@code RESERVE}
 */
public record Operation(
    String id, Type type, String disk, String profile, String queue, long bytes) {
  public enum Type {
    RESERVE,
    UNRESERVE,
    CREATE_VOLUME,
    DESTROY_VOLUME,
    CREATE_BLOCK,
    DESTROY_BLOCK,
    CREATE,
    DESTROY
  }

  public enum Outcome {
    FINISHED,
    /** It was tried, and the disk is at the stage where it was. */
    FAILED,
    /** It was never applied. */
    DROPPED
  }

  /**
   * How an operation ended.
   *
   * @param message why it failed or was dropped; empty if it finished
   */
  public record Status(String operation, Outcome outcome, String message) {}
}
