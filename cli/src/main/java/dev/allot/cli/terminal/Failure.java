package dev.allot.cli.terminal;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Ends a command with one line on standard error and an exit code. */
public final class Failure extends RuntimeException {
  public static final int FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int INTERRUPTED = 130;

  /** What a shell reports for a program that SIGPIPE ended. */
  private static final int READER_GONE = 141;

  private final int exitCode;

  private Failure(int exitCode, String message) {
    super(message, null, false, false);
    this.exitCode = exitCode;
  }

  public static Failure failed(String message) {
    return new Failure(FAILED, message);
  }

  public static Failure badInput(String message) {
    return new Failure(BAD_INPUT, message);
  }

  /** As in {@code allot events | head}: nothing is wrong, so nothing is said. */
  static Failure readerGone() {
    return new Failure(READER_GONE, "");
  }

  public static Failure of(IOException e) {
    return failed(describe(e));
  }

  public static Failure of(Problem problem) {
    return of(problem, (problem.field() == null ? "" : problem.field() + ": ") + problem.detail());
  }

  /** The server's problem, in words that point at what the user wrote. */
  public static Failure of(Problem problem, String message) {
    return switch (problem.status()) {
      case 400, 404, 413, 422 -> badInput(message);
      case 401 -> failed(message + " (check ALLOT_TOKEN)");
      default ->
          failed(
              problem.type().equals(Problem.NEEDS_FORCE)
                  ? message + " (--force applies it all the same)"
                  : message);
    };
  }

  public static String describe(IOException e) {
    return switch (e) {
      case NoSuchFileException missing -> missing.getFile() + ": no such file or directory";
      case AccessDeniedException denied -> denied.getFile() + ": permission denied";
      case FileAlreadyExistsException file -> file.getFile() + ": a file is in the way";
      default -> String.valueOf(e.getMessage());
    };
  }

  public int exitCode() {
    return exitCode;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
