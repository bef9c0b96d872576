package dev.allot.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.Authorization;
import dev.allot.api.wire.Role;
import dev.allot.server.loop.Loop;
import dev.allot.server.support.Hashes;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that are accepted. Each is 256 random bits, so a plain hash of it is safe to store.
 */
public final class Tokens {
  private static final int TOKEN_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Loop loop;
  private final Map<String, Role> rolesByHash = new ConcurrentHashMap<>();

  public Tokens(Loop loop) {
    this.loop = loop;
    loop.execute(
        batch ->
            batch
                .writer()
                .forEach(
                    "SELECT hash, role FROM tokens",
                    row -> rolesByHash.put(row.text("hash"), row.choice("role", Role.class))));
  }

  /** The role of the token in an {@code Authorization} header, as Bearer or as Basic's password. */
  public Optional<Role> roleOf(@Nullable String header) {
    return Authorization.tokenIn(header).map(token -> rolesByHash.get(hash(token)));
  }

  public String issue(Role role) {
    return store(role, false);
  }

  /** A token that is good until this process ends. */
  public String issueTransient(Role role) {
    String token = generate();
    rolesByHash.put(hash(token), role);
    return token;
  }

  /** The token that the admin's file should hold. A new one revokes the one that it held before. */
  public String forAdminFile(String present) {
    return rolesByHash.get(hash(present)) == Role.ADMIN ? present : store(Role.ADMIN, true);
  }

  private String store(Role role, boolean inFile) {
    String token = generate();
    List<String> revoked = new ArrayList<>();
    loop.execute(
        batch -> {
          if (inFile) {
            batch
                .writer()
                .forEach(
                    "SELECT hash FROM tokens WHERE in_file", row -> revoked.add(row.text("hash")));
            batch.writer().execute("DELETE FROM tokens WHERE in_file");
          }
          batch
              .writer()
              .execute(
                  "INSERT INTO tokens VALUES (?, ?, ?, ?)", hash(token), role, inFile, batch.now());
        });
    revoked.forEach(rolesByHash::remove);
    rolesByHash.put(hash(token), role);
    return token;
  }

  private static String generate() {
    byte[] bytes = new byte[TOKEN_BYTES];
    RANDOM.nextBytes(bytes);
    return "allot_" + HexFormat.of().formatHex(bytes);
  }

  private static String hash(String token) {
    return Hashes.sha256(token.getBytes(UTF_8));
  }
}
