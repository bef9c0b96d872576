package dev.allot.server.http;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import dev.allot.server.loop.Stopped;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Unavailable;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure into a problem. */
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);
  private static final String PROBLEM_JSON = "application/problem+json";

  private Failures() {}

  static void handle(RoutesConfig routes, Gate gate) {
    routes.exception(
        HttpResponseException.class, (e, context) -> fail(context, gate.unrouted(e, context)));
    routes.exception(Exception.class, (e, context) -> fail(context, errorFor(e, context)));
  }

  private static ApiError errorFor(Exception failure, Context context) {
    return switch (failure) {
      case ApiError error -> error;
      case InputException input -> ApiError.of(input);
      case StoreFailure store when !context.method().equals(HandlerType.GET) ->
          ApiError.unwritable(store);
      case Unavailable unavailable ->
          new ApiError(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(unavailable.getMessage()));
      case Stopped _ -> new ApiError(HttpStatus.SERVICE_UNAVAILABLE, "the server is stopping");
      case IOException _ -> new ApiError(HttpStatus.BAD_REQUEST, "the request broke off");
      default -> {
        LOG.error("{} {} failed", context.method(), Texts.quote(context.path()), failure);
        yield new ApiError(
            HttpStatus.INTERNAL_SERVER_ERROR, "the server failed; its log has the cause");
      }
    };
  }

  static void fail(Context context, ApiError error) {
    if (context.res().isCommitted()) {
      // Too late for a status. A clean end would pass off part of a reply as the whole.
      ServletContextRequest.getServletContextRequest(context.req())
          .getServletChannel()
          .getEndPoint()
          .close();
      return;
    }
    Problem problem = error.problem();
    context.res().resetBuffer();
    if (problem.status() == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
      context.header("Retry-After", "1");
    }
    error.headers().forEach(context::header);
    context.status(problem.status()).contentType(PROBLEM_JSON).result(Json.bytes(problem));
  }

  /** For requests that Jetty turns down before any route sees them. */
  static boolean answerMalformed(Request request, Response response, Callback done) {
    HttpStatus status = HttpStatus.forStatus(response.getStatus());
    String detail =
        Objects.toString(request.getAttribute(ErrorHandler.ERROR_MESSAGE), status.getMessage());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, PROBLEM_JSON);
    response.write(true, ByteBuffer.wrap(Json.bytes(new ApiError(status, detail).problem())), done);
    return true;
  }
}
