package dev.allot.core.preemption;

import java.util.Collection;

/**
 * What a set of victims costs, compared field by field. Adding a victim never lowers it.
 *
 * @param foreign it goes outside a queue whose claimant should first try its own
 * @param ranksBelow the most ranks running below any victim in that victim's queue
 * @param lostWork dominant share times milliseconds since the start or last checkpoint
 * @param erased starts of the present pass that are taken back, which loses nothing
 */
record Cost(boolean foreign, int ranksBelow, double lostWork, int victims, int erased)
    implements Comparable<Cost> {
  static final Cost ZERO = new Cost(false, 0, 0, 0, 0);
  static final Cost ERASURE = new Cost(false, 0, 0, 0, 1);

  /** Sums of the same terms in another order must tie, so that the victim count decides. */
  private static final double ROUNDING = 1e-11;

  static Cost of(Collection<Victim> victims) {
    Cost cost = ZERO;
    for (Victim victim : victims) {
      cost = cost.plus(victim.cost);
    }
    return cost;
  }

  Cost plus(Cost other) {
    return new Cost(
        foreign || other.foreign,
        Math.max(ranksBelow, other.ranksBelow),
        lostWork + other.lostWork,
        victims + other.victims,
        erased + other.erased);
  }

  /** Orders by the fields that come before lost work. */
  int compareClass(Cost other) {
    return foreign != other.foreign
        ? Boolean.compare(foreign, other.foreign)
        : Integer.compare(ranksBelow, other.ranksBelow);
  }

  boolean isBelow(Cost other) {
    boolean sameLoss = Math.abs(lostWork - other.lostWork) <= ROUNDING * lostWork;
    return (sameLoss ? compare(other, 0) : compareTo(other)) < 0;
  }

  @Override
  public int compareTo(Cost other) {
    return compare(other, Double.compare(lostWork, other.lostWork));
  }

  private int compare(Cost other, int byLostWork) {
    int order = compareClass(other);
    order = order != 0 ? order : byLostWork;
    order = order != 0 ? order : Integer.compare(victims, other.victims);
    return order != 0 ? order : Integer.compare(erased, other.erased);
  }
}
