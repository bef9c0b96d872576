package dev.allot.server.leader;

import dev.allot.api.metrics.Exposition;
import dev.allot.server.access.Tokens;
import dev.allot.server.http.ApiError;
import dev.allot.server.store.Store;
import dev.allot.server.store.Unavailable;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.net.URI;

/** How a server answers while it does not lead. It acts on no request. */
public final class Standby {
  /** The cluster's figures are left to the leader, so that a sum over all servers is right. */
  private static final String METRICS =
      """
      # HELP allot_standby A server that does not lead reports this, and nothing else.
      # TYPE allot_standby gauge
      allot_standby 1
      """;

  private final Store store;

  public Standby(Store store) {
    this.store = store;
  }

  /** For a server that is of no use: even {@code /healthz} says so. */
  public static Standing unready(String why) {
    return new Standing.Aside(
        _ -> {
          throw unavailable(why);
        });
  }

  Standing behind(URI leader) {
    return new Standing.Aside(
        context -> {
          if (!answersItself(context)) {
            String query = context.queryString();
            context
                .status(HttpStatus.TEMPORARY_REDIRECT)
                .header(
                    "Location",
                    leader + context.req().getRequestURI() + (query == null ? "" : "?" + query));
          }
        });
  }

  Standing leaderless() {
    return new Standing.Aside(
        context -> {
          if (!answersItself(context)) {
            throw unavailable("no server leads at the moment; try again");
          }
        });
  }

  private boolean answersItself(Context context) {
    switch (context.path()) {
      case "/healthz" -> context.contentType("text/plain").result("standby\n");
      case "/metrics" -> {
        requireCollector(context);
        context.contentType(Exposition.CONTENT_TYPE).result(METRICS);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void requireCollector(Context context) {
    try {
      if (!Tokens.mayReadMetrics(store, context.header("Authorization"))) {
        throw ApiError.unauthorized("a token that may read the metrics is needed");
      }
    } catch (Unavailable e) {
      throw unavailable("this server cannot reach the database");
    }
  }

  private static ApiError unavailable(String why) {
    return new ApiError(HttpStatus.SERVICE_UNAVAILABLE, why);
  }
}
