package dev.allot.server.access;

import dev.allot.api.format.Document;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenIssued;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;

/** Issues tokens. */
public final class TokenRoutes {
  private static final int MAX_BYTES = 4 << 10;

  private final Tokens tokens;

  public TokenRoutes(Tokens tokens) {
    this.tokens = tokens;
  }

  public void addTo(Routes routes) {
    routes.add(HandlerType.POST, Routes.API + "/tokens", this::issue);
  }

  private void issue(Call call) throws IOException {
    Role role =
        Document.read(call.body(MAX_BYTES), MAX_BYTES)
            .allowOnly(List.of("role"))
            .require("role")
            .choice(Role.class);
    call.replyHeader("Cache-Control", "no-store");
    call.reply(HttpStatus.CREATED, new TokenIssued(tokens.issue(role), role));
  }
}
