package dev.allot.api.client;

import dev.allot.api.format.Texts;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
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

  /** For a request that was sent, and whose answer did not come whole. */
  static UnreachableException broken(URI server, IOException cause) {
    return new UnreachableException(
        "no answer from " + server + ": " + describe(cause), true, cause);
  }

  static String describe(IOException cause) {
    return cause instanceof UnknownHostException
        ? "the host's name is unknown"
        : Texts.printable(String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
  }

  /** Whether the server may have acted on the request all the same. */
  public boolean maybeDelivered() {
    return maybeDelivered;
  }
}
