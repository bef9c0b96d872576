package dev.allot.server.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Blocking on work that another thread does. */
public final class Waits {
  private Waits() {}

  /** The result, or the unchecked exception that the work threw, as it was. */
  public static <T> T result(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
