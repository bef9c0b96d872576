package dev.allot.core.job;

/** Who wins inside one queue: the greater rank. */
public record Rank(Tier tier, int priority) implements Comparable<Rank> {
  @Override
  public int compareTo(Rank other) {
    int byTier = tier.compareTo(other.tier);
    return byTier != 0 ? byTier : Integer.compare(priority, other.priority);
  }
}
