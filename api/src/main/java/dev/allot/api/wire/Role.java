package dev.allot.api.wire;

/** What a token may do. */
public enum Role {
  /** Everything. */
  ADMIN,
  /** Only the metrics, for collectors. */
  VIEWER,
  /** Only the agent's socket. */
  AGENT
}
