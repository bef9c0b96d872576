package dev.allot.api.wire;

import org.jspecify.annotations.Nullable;

/**
 * Every error, as RFC 9457 problem details.
 *
 * @param type one of the constants here, or {@code about:blank} when the status says it all
 * @param detail what is wrong and, where one is known, a suggestion
 * @param field the offending key of the body (with dots between levels), parameter or header
 * @param line where in the body that key is, from 1
 */
public record Problem(
    String type,
    String title,
    int status,
    String detail,
    @Nullable String field,
    @Nullable Integer line) {
  public static final String PLAIN = "about:blank";

  /** 409: the same request is accepted with {@code force=true}. */
  public static final String NEEDS_FORCE = "urn:allot:problem:needs-force";

  /** 429: nothing was done, and the request can be repeated after {@code Retry-After}. */
  public static final String RATE_LIMIT = "urn:allot:problem:rate-limit";

  /** 507: nothing was changed, and the request can be repeated once the store has room. */
  public static final String STORE_UNWRITABLE = "urn:allot:problem:store-unwritable";
}
