package dev.allot.core.cluster;

/** A queue's limit on one resource. */
public record Limit(Queue queue, int dimension, long amount) {
  /** What a new task may take now, leaving claimants their holds. */
  public long headroomNow() {
    Account account = queue.account();
    return amount - Math.max(account.occupied(dimension), account.committed(dimension));
  }
}
