package dev.allot.server.http;

import dev.allot.api.agent.Protocol;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Role;
import dev.allot.server.access.Tokens;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Checks each request's token before anything answers it. */
public final class Gate {
  private final Tokens tokens;

  public Gate(Tokens tokens) {
    this.tokens = tokens;
  }

  void admitAgent(Context context) {
    require(Role.AGENT, context);
  }

  void serve(Routes.Route route, Context context) throws IOException, InterruptedException {
    // Logs and names are users' text, which a browser must never take for a page.
    context.header("X-Content-Type-Options", "nosniff");
    Role role = route.role();
    if (role != null) {
      require(role, context);
    }
    route.action().answer(new Call(context, route.parameters()));
  }

  /** An admin may do what any role may. */
  private void require(Role needed, Context context) {
    String header = context.header("Authorization");
    Role role = tokens.roleOf(header).orElseThrow(() -> unauthorized(header));
    if (role != needed && role != Role.ADMIN) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "Authorization",
          role == Role.AGENT
              ? "an agent's token is good only for " + Protocol.PATH
              : "a viewer's token is good only for the metrics");
    }
  }

  private static ApiError unauthorized(@Nullable String header) {
    return new ApiError(
        HttpStatus.UNAUTHORIZED,
        "Authorization",
        header == null
            ? "a token is needed: send 'Authorization: Bearer TOKEN', with the token from"
                + " admin.token in the server's data directory"
            : "this server does not know the token");
  }

  ApiError unrouted(HttpResponseException e, Context context) {
    String header = context.header("Authorization");
    if (tokens.roleOf(header).isEmpty()) {
      return unauthorized(header);
    }
    e.getDetails().values().stream()
        .findFirst()
        .filter(_ -> e.getStatus() == HttpStatus.METHOD_NOT_ALLOWED.getCode())
        .ifPresent(methods -> context.header("Allow", methods));
    return new ApiError(
        HttpStatus.forStatus(e.getStatus()),
        "there is no route "
            + context.method()
            + " "
            + Texts.quote(context.path())
            + "; "
            + Routes.API
            + "/openapi.yaml lists them");
  }
}
