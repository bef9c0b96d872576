package dev.allot.server.access;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.Document;
import dev.allot.api.format.Fields;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenList;
import dev.allot.core.Millis;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;

/** Issues, lists and revokes tokens. Users manage their own, and admins everyone's. */
public final class TokenRoutes {
  private static final String TOKENS = Routes.API + "/tokens";
  private static final int MAX_BYTES = 4 << 10;
  private static final List<String> KEYS = List.of("user", "role", "node", "label", "expires_in");

  private final Tokens tokens;

  public TokenRoutes(Tokens tokens) {
    this.tokens = tokens;
  }

  public void addTo(Routes routes) {
    routes.add(Audience.USERS, HandlerType.POST, TOKENS, this::issue);
    routes.get(Audience.USERS, TOKENS, this::list, "user");
    routes.add(Audience.USERS, HandlerType.DELETE, TOKENS + "/{id}", this::revoke);
    routes.add(
        Audience.ADMINS, HandlerType.DELETE, Routes.API + "/users/{name}/tokens", this::revokeAll);
  }

  private void issue(Call call) throws IOException {
    Mapping body = Document.read(call.body(MAX_BYTES), MAX_BYTES).allowOnly(KEYS);
    Caller caller = call.caller();
    Role role = body.get("role").map(value -> value.choice(Role.class)).orElse(null);
    String user = body.get("user").map(Fields::name).orElse(null);
    if (!caller.isAdmin()) {
      if (role == Role.ADMIN || role == Role.AGENT) {
        throw new ApiError(
            HttpStatus.FORBIDDEN, "role", "only an admin may make an admin's or an agent's token");
      } else if (user != null && !user.equals(caller.name())) {
        throw new ApiError(HttpStatus.FORBIDDEN, "user", "only an admin may make another's token");
      }
    }
    if (role == Role.AGENT && user != null) {
      throw body.require("user").error("an agent's token belongs to no user");
    } else if (role != Role.AGENT && body.get("node").isPresent()) {
      throw body.require("node").error("only an agent's token is for a node");
    } else if (role == Role.USER && user == null && caller.isAdmin()) {
      // It would most likely be handed to somebody, who could then act as the admin's account.
      throw new InputException("user", 0, "say whose token it is; `allot user add` makes a user");
    } else if (role != null && user != null) {
      requireWithin(role, tokens.directory().requireUser("user", user), body);
    }
    boolean forMachine = caller.isAdmin() && (role == Role.AGENT || role == Role.VIEWER);
    Tokens.Terms terms =
        new Tokens.Terms(
            user != null || forMachine ? user : caller.name(),
            requireNonNullElse(role, caller.token().ceiling()),
            body.get("node").map(Fields::nodeName).orElse(null),
            body.get("label").map(Fields::name).orElse(null),
            expiryIn(body, caller));
    call.replyHeader("Cache-Control", "no-store");
    call.reply(HttpStatus.CREATED, tokens.issue(caller, terms));
  }

  private void list(Call call) {
    String user = call.text("user");
    call.reply(tokens.list(call.caller(), token -> user == null || user.equals(token.user())));
  }

  private void revoke(Call call) {
    String id = call.pathPart("id");
    TokenList revoked = tokens.revoke(call.caller(), token -> token.id().equals(id));
    if (revoked.tokens().isEmpty()) {
      // The id is not quoted, since it may be a secret that was given in its place.
      throw new ApiError(
          HttpStatus.NOT_FOUND, "id", "there is no such token; `allot token list` shows their ids");
    }
    call.reply(revoked);
  }

  private void revokeAll(Call call) {
    String user = tokens.directory().requireUser("name", call.pathPart("name")).name();
    call.reply(tokens.revoke(call.caller(), token -> user.equals(token.user())));
  }

  private static void requireWithin(Role role, User user, Mapping body) {
    if (role.compareTo(user.role()) < 0) {
      throw body.require("role")
          .error("is more than the role of " + user.name() + ", " + Json.name(user.role()));
    }
  }

  /** Only an admin can make a token that outlasts their own. */
  private static long expiryIn(Mapping body, Caller caller) {
    long life = body.get("expires_in").map(Value::durationOrNever).orElse(Millis.NEVER);
    if (life == 0) {
      throw body.require("expires_in").error("must be more than 0; leave it out for no expiry");
    }
    long end = life == Millis.NEVER ? life : System.currentTimeMillis() + life;
    return caller.isAdmin() ? end : Math.min(end, caller.token().expiresAt());
  }
}
