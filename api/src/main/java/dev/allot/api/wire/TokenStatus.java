package dev.allot.api.wire;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token, without its secret.
 *
 * @param user null for an agent's token, and for a collector's
 * @param role what it may do now
 */
public record TokenStatus(
    String id,
    @Nullable String user,
    Role role,
    @Nullable String node,
    @Nullable String label,
    @Nullable String createdBy,
    Instant createdAt,
    @Nullable Instant expiresAt) {}
