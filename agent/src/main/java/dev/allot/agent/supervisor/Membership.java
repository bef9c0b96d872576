package dev.allot.agent.supervisor;

/**
 * Who a node is, and whose.
 *
 * @param cluster empty until the node has joined one
 * @param epoch the highest seen
 */
public record Membership(String identity, String cluster, long epoch) {}
