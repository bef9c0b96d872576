package dev.allot.api.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is asked of whichever server leads. {@code path} is below the API's root. */
@SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
record Request(String method, String path, Map<String, String> headers, byte @Nullable [] body) {
  /** Whether it may be sent again when it is unknown if a server has acted on it. */
  boolean isRepeatable() {
    return method.equals("GET") || headers.containsKey("Idempotency-Key");
  }
}
