package dev.allot.api.wire;

/** What a token may do. Of the first three, each includes those after it. */
public enum Role {
  /** Everything. */
  ADMIN,
  /** Look at the cluster, and run jobs where the queues allow it. */
  USER,
  /** Only the metrics, for collectors. */
  VIEWER,
  /** Only the agent's socket. */
  AGENT
}
