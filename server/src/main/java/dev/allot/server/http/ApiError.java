package dev.allot.server.http;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.Problem;
import dev.allot.core.Refusal;
import dev.allot.server.store.StoreFailure;
import io.javalin.http.HttpStatus;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ends a request with a problem. */
public final class ApiError extends RuntimeException {
  private final Problem problem;
  private final Map<String, String> headers;

  public ApiError(HttpStatus status, String detail) {
    this(status, null, detail);
  }

  public ApiError(HttpStatus status, @Nullable String field, String detail) {
    this(problem(Problem.PLAIN, status, detail, field, 0));
  }

  private ApiError(Problem problem) {
    this(problem, Map.of());
  }

  private ApiError(Problem problem, Map<String, String> headers) {
    super(problem.detail(), null, false, false);
    this.problem = problem;
    this.headers = headers;
  }

  public static ApiError unauthorized(String detail) {
    return new ApiError(
        problem(Problem.PLAIN, HttpStatus.UNAUTHORIZED, detail, "Authorization", 0),
        // Basic is accepted but not offered: a browser would then add it to any site's requests.
        Map.of("WWW-Authenticate", "Bearer"));
  }

  /** A refusal by one of the caller's own limits. */
  public static ApiError tooMany(String type, long retrySeconds, String detail) {
    return new ApiError(
        problem(type, HttpStatus.TOO_MANY_REQUESTS, detail, null, 0),
        Map.of("Retry-After", Long.toString(retrySeconds)));
  }

  /** The scheduler's refusal of a document, at the line of the field that it names. */
  public static ApiError of(Refusal refusal, Mapping document) {
    InputException located = document.locate(refusal);
    return switch (refusal.kind()) {
      case INVALID -> of(Problem.PLAIN, HttpStatus.BAD_REQUEST, located);
      case CONFLICT -> of(Problem.PLAIN, HttpStatus.CONFLICT, located);
      case NEEDS_FORCE -> of(Problem.NEEDS_FORCE, HttpStatus.CONFLICT, located);
    };
  }

  static ApiError of(InputException input) {
    return of(Problem.PLAIN, HttpStatus.BAD_REQUEST, input);
  }

  static ApiError unwritable(StoreFailure failure) {
    String detail =
        "the server cannot write to its store, so nothing was changed; it resumes by itself once"
            + " its data directory has room: "
            + failure.getMessage();
    return new ApiError(
        problem(Problem.STORE_UNWRITABLE, HttpStatus.INSUFFICIENT_STORAGE, detail, null, 0));
  }

  Map<String, String> headers() {
    return headers;
  }

  Problem problem() {
    return problem;
  }

  private static ApiError of(String type, HttpStatus status, InputException input) {
    return new ApiError(
        problem(
            type,
            status,
            input.problem(),
            input.field().isEmpty() ? null : input.field(),
            input.line()));
  }

  private static Problem problem(
      String type, HttpStatus status, String detail, @Nullable String field, int line) {
    return new Problem(
        type, status.getMessage(), status.getCode(), detail, field, line == 0 ? null : line);
  }
}
