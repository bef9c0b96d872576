package dev.allot.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenStatus;
import dev.allot.core.Millis;
import dev.allot.server.support.Hashes;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A token, as stored. Its secret is 256 random bits, so a plain hash of it is safe to keep.
 *
 * @param ceiling the most that it may do, whatever its user's role is or becomes
 * @param expiresAt or {@link Millis#NEVER}
 */
record Token(
    String hash,
    Origin origin,
    @Nullable String user,
    Role ceiling,
    @Nullable String node,
    @Nullable String label,
    @Nullable String createdBy,
    long createdAt,
    long expiresAt) {
  private static final int SECRET_BYTES = 32;
  private static final int ID_CHARS = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  enum Origin {
    REQUEST,
    ADMIN_FILE,
    /** Made for this process's own use, and not stored. */
    PROCESS
  }

  static String newSecret() {
    byte[] bytes = new byte[SECRET_BYTES];
    RANDOM.nextBytes(bytes);
    return "allot_" + HexFormat.of().formatHex(bytes);
  }

  static String hashOf(String secret) {
    return Hashes.sha256(secret.getBytes(UTF_8));
  }

  /** Names it in lists and events, and gives nothing away. */
  String id() {
    return hash.substring(0, ID_CHARS);
  }

  boolean hasExpired() {
    return expiresAt <= System.currentTimeMillis();
  }

  Role roleWith(@Nullable User holder) {
    return holder == null || ceiling.compareTo(holder.role()) > 0 ? ceiling : holder.role();
  }

  TokenStatus statusWith(@Nullable User holder) {
    return new TokenStatus(
        id(),
        user,
        roleWith(holder),
        node,
        label,
        createdBy,
        Instant.ofEpochMilli(createdAt),
        expiresAt == Millis.NEVER ? null : Instant.ofEpochMilli(expiresAt));
  }

  /** For the event of its making or its end. */
  String describe() {
    return (user != null ? "for " + user : Json.name(ceiling))
        + (node == null ? "" : " of node " + node)
        + (label == null ? "" : " (" + label + ")");
  }
}
