package dev.allot.core.preemption;

/**
 * On what grounds a waiting task may claim room.
 *
 * @param priority it may take lower ranks in its own queue, and there are some
 * @param coveredDepth the lowest level whose guarantee it may enforce, or 0
 * @param starvedDepths a bit for each depth at which it may claim that level's fair share
 * @param borrowing no level covers it
 * @param ownQueueFirst it is covered, if at all, only by leaving out its queue's lower ranks
 */
public record Grounds(
    boolean priority,
    boolean tier,
    int coveredDepth,
    int starvedDepths,
    boolean borrowing,
    boolean ownQueueFirst) {
  static final Grounds NONE = new Grounds(false, false, 0, 0, true, true);

  public boolean any() {
    return priority || reachesOtherQueues();
  }

  boolean reachesOtherQueues() {
    return tier || coveredDepth > 0 || starvedDepths != 0;
  }

  boolean guaranteeAcross(int forkDepth) {
    return coveredDepth > forkDepth;
  }

  boolean fairShareAcross(int forkDepth) {
    return (starvedDepths & (1 << (forkDepth + 1))) != 0;
  }
}
