package dev.allot.core.cluster;

/** A queue's limit on one resource. */
public record Limit(Queue queue, int dimension, long stated, boolean countsVolumes) {
  /** What is left for tasks. No eviction frees a volume, so to tasks the limit is simply lower. */
  public long amount() {
    return countsVolumes ? Math.max(0, stated - queue.volumeBytes()) : stated;
  }

  /** What a new task may take now, leaving claimants their holds. */
  public long headroomNow() {
    Account account = queue.account();
    return stated
        - (countsVolumes ? queue.volumeBytes() : 0)
        - Math.max(account.occupied(dimension), account.committed(dimension));
  }
}
