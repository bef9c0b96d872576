package dev.allot.server.http;

import dev.allot.api.format.Texts;
import dev.allot.server.access.Caller;
import dev.allot.server.access.Tokens;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;

/** Checks each request's token before anything answers it. */
public final class Gate {
  private final Tokens tokens;

  public Gate(Tokens tokens) {
    this.tokens = tokens;
  }

  void admitAgent(Context context) {
    context.attribute(Caller.ATTRIBUTE, admit(Audience.AGENTS, context));
  }

  void serve(Routes.Route route, Context context) throws IOException, InterruptedException {
    // Logs and names are users' text, which a browser must never take for a page.
    context.header("X-Content-Type-Options", "nosniff");
    Caller caller = route.audience() == Audience.ANYONE ? null : admit(route.audience(), context);
    route.action().answer(new Call(context, route, caller));
  }

  private Caller admit(Audience audience, Context context) {
    Caller caller = tokens.callerOf(context.header("Authorization"));
    audience.admit(caller);
    // Thousands of agents may share one token, and reconnect together.
    if (audience != Audience.AGENTS) {
      caller.spend(1);
    }
    return caller;
  }

  ApiError unrouted(HttpResponseException e, Context context) {
    try {
      admit(Audience.ANY_TOKEN, context);
    } catch (ApiError refusal) {
      return refusal;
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
