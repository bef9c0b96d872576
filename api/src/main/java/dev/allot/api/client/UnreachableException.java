package dev.allot.api.client;

import org.jspecify.annotations.Nullable;

/** The server gave no answer, or is not ready to give one. Trying again may help. */
public final class UnreachableException extends RuntimeException {
  private final boolean maybeDelivered;

  public UnreachableException(String message) {
    this(message, false, null);
  }

  UnreachableException(String message, boolean maybeDelivered, @Nullable Throwable cause) {
    super(message, cause);
    this.maybeDelivered = maybeDelivered;
  }

  /** Whether the server may have acted on the request all the same. */
  public boolean maybeDelivered() {
    return maybeDelivered;
  }
}
