package dev.allot.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The parameters of a request, as the wire records describe them. */
public final class Query {
  public static final Query NONE = new Query("");

  private final String encoded;

  private Query(String encoded) {
    this.encoded = encoded;
  }

  /** A copy with one more parameter; a null value adds none. */
  public Query with(String name, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    return new Query(encoded + (encoded.isEmpty() ? "?" : "&") + name + "=" + encode(value));
  }

  static String encode(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return encoded;
  }
}
