package dev.allot.server.store;

/** The store could not be read or written. */
public sealed class StoreFailure extends RuntimeException permits NewerFormat {
  StoreFailure(String message) {
    super(message);
  }

  StoreFailure(Exception cause) {
    super(cause.getMessage(), cause);
  }
}
