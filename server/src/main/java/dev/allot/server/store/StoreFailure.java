package dev.allot.server.store;

import org.jdbi.v3.core.JdbiException;

/** The store could not be read or written. */
public final class StoreFailure extends RuntimeException {
  StoreFailure(String message) {
    super(message);
  }

  StoreFailure(Exception cause) {
    super(
        cause instanceof JdbiException && cause.getCause() != null
            ? cause.getCause().getMessage()
            : cause.getMessage(),
        cause);
  }
}
