package dev.allot.server.http;

import dev.allot.api.agent.Protocol;
import dev.allot.server.access.Caller;
import io.javalin.http.HttpStatus;

/**
 * Who may call a route at all. What they may do to one job, volume or token is its own business.
 */
public enum Audience {
  /** Without a token, too. */
  ANYONE,
  ANY_TOKEN,
  COLLECTORS,
  USERS,
  ADMINS,
  AGENTS;

  /** Throws 403 unless the caller is among them. An admin always is. */
  public void admit(Caller caller) {
    String refusal =
        switch (caller.role()) {
          case ADMIN -> null;
          case USER -> this == ADMINS || this == AGENTS ? "only an admin may do this" : null;
          case VIEWER ->
              this == COLLECTORS ? null : "a viewer's token is good only for the metrics";
          case AGENT ->
              this == AGENTS ? null : "an agent's token is good only for " + Protocol.PATH;
        };
    if (refusal != null && this != ANYONE && this != ANY_TOKEN) {
      throw new ApiError(HttpStatus.FORBIDDEN, "Authorization", refusal);
    }
  }
}
