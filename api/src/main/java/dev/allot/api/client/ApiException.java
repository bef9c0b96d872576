package dev.allot.api.client;

import dev.allot.api.wire.Problem;

/** The server answered with an error. */
public final class ApiException extends RuntimeException {
  private final Problem problem;

  ApiException(Problem problem) {
    super(problem.detail());
    this.problem = problem;
  }

  public Problem problem() {
    return problem;
  }
}
