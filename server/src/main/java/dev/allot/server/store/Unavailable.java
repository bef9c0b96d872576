package dev.allot.server.store;

import org.jspecify.annotations.Nullable;

/** The database is out of reach, or this server no longer leads. Another try may succeed. */
public final class Unavailable extends RuntimeException {
  public Unavailable(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
