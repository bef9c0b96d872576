package dev.allot.api.wire;

/** What a token may do. */
public enum Role {
  /** Everything. */
  ADMIN,
  /** Only the agent's socket. */
  AGENT
}
