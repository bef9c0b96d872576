package dev.allot.api.wire;

import org.jspecify.annotations.Nullable;

/**
 * {@code GET /whoami}.
 *
 * @param user null for an agent's token, and for a collector's
 */
public record Identity(TokenStatus token, @Nullable UserStatus user) {}
