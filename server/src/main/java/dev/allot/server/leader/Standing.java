package dev.allot.server.leader;

import dev.allot.server.access.Tokens;
import dev.allot.server.http.Routes;
import io.javalin.http.Handler;

/** What the server is to a request that arrives now. */
public sealed interface Standing {
  /** It leads, and serves the request with the parts of this term. */
  record Leading(Tokens tokens, Routes routes) implements Standing {}

  /** It does not lead. {@code answer} deals with the whole request, whatever its route. */
  record Aside(Handler answer) implements Standing {}
}
