package dev.allot.agent.supervisor;

/**
 * Who a node is, and whose.
 *
 * @param identity shows in the names of tasks' directories and cgroups
 * @param secret known only to the node, and proves to a server that a name is its own
 * @param cluster empty until the node has joined one
 * @param epoch the highest seen
 */
public record Membership(String identity, String secret, String cluster, long epoch) {
  /** A leader that another has followed is not obeyed. */
  public boolean obeys(long leadersEpoch) {
    return leadersEpoch >= epoch;
  }

  public Membership joined(String newCluster, long newEpoch) {
    return new Membership(identity, secret, newCluster, newEpoch);
  }
}
