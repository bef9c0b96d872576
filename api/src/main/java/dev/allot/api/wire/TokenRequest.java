package dev.allot.api.wire;

import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /tokens}.
 *
 * @param user null for the caller's own token, or an admin's request for a viewer's or an agent's
 * @param role null for whatever role the user has
 * @param node the one node for which an agent's token is good
 * @param expiresIn a duration, such as {@code 90d}
 */
public record TokenRequest(
    @Nullable String user,
    @Nullable Role role,
    @Nullable String node,
    @Nullable String label,
    @Nullable String expiresIn) {
  public static TokenRequest of(Role role) {
    return new TokenRequest(null, role, null, null, null);
  }
}
