package dev.allot.server.access;

import dev.allot.api.tls.Pin;
import dev.allot.api.wire.Authorization;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import dev.allot.api.wire.TokenStatus;
import dev.allot.core.Millis;
import dev.allot.server.http.ApiError;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import io.javalin.http.HttpStatus;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Recognises, issues and revokes tokens. */
public final class Tokens {
  private static final int MOST_PER_USER = 100;

  /** What a new token is to be. Its parts are those of {@link Token}. */
  record Terms(
      @Nullable String user,
      Role ceiling,
      @Nullable String node,
      @Nullable String label,
      long expiresAt) {}

  private final Loop loop;
  private final Directory directory;

  public Tokens(Loop loop, Directory directory) {
    this.loop = loop;
    this.directory = directory;
    loop.execute(directory::load);
  }

  /** For a server that does not lead, and so has no directory. */
  public static boolean mayReadMetrics(Store store, @Nullable String header) {
    return Authorization.tokenIn(header)
        .flatMap(
            secret ->
                new Select("body FROM issued_tokens")
                    .where("hash = ?", Token.hashOf(secret))
                    .first(store, row -> row.json("body", Token.class)))
        .filter(token -> !token.hasExpired() && token.ceiling() != Role.AGENT)
        .isPresent();
  }

  /** Who sent an {@code Authorization} header. Throws 401 unless its token is good. */
  public Caller callerOf(@Nullable String header) {
    String secret =
        Authorization.tokenIn(header)
            .orElseThrow(
                () ->
                    ApiError.unauthorized(
                        "a token is needed: send 'Authorization: Bearer TOKEN', with one that an"
                            + " admin made for you or the one in the server's admin.token"));
    return directory.callerWith(Token.hashOf(secret));
  }

  /**
   * The token that the admin's file should hold. A new one revokes the one that it held before, and
   * makes an admin of the account that runs the server.
   */
  public String forAdminFile(String present) {
    String hash = Token.hashOf(Pin.secretOf(present));
    return directory.change(
        () -> {
          if (directory.tokens().anyMatch(token -> token.hash().equals(hash) && isAdmins(token))) {
            return withPin(present);
          }
          User owner = Users.serversOwner(directory);
          String secret = Token.newSecret();
          Terms terms = new Terms(owner.name(), Role.ADMIN, null, "admin.token", Millis.NEVER);
          Token token = make(secret, Token.Origin.ADMIN_FILE, terms, null);
          List<Token> earlier = inAdminFile();
          // A cluster's history begins with what people did, not with its own set-up.
          boolean first = directory.users().findAny().isEmpty();
          loop.execute(
              batch -> {
                Users.store(batch, owner);
                earlier.forEach(each -> erase(batch, each));
                store(batch, token);
                if (!first) {
                  trace(batch, "token_created", token);
                }
              });
          earlier.forEach(directory::remove);
          directory.put(owner);
          directory.put(token);
          return withPin(secret);
        });
  }

  /** A token that is good until this server stops. An admin's is that of an admin who exists. */
  public String issueTransient(Role role) {
    String secret = Token.newSecret();
    String user =
        role == Role.AGENT
            ? null
            : directory
                .tokens()
                .filter(this::isAdmins)
                .min(Comparator.comparing(token -> token.origin() != Token.Origin.ADMIN_FILE))
                .orElseThrow()
                .user();
    Terms terms = new Terms(user, role, null, "until the server stops", Millis.NEVER);
    directory.put(make(secret, Token.Origin.PROCESS, terms, null));
    return withPin(secret);
  }

  TokenIssued issue(Caller caller, Terms terms) {
    String secret = Token.newSecret();
    String whole = withPin(secret);
    Token token = make(secret, Token.Origin.REQUEST, terms, caller.name());
    return directory.change(
        caller,
        () -> {
          if (terms.user() != null) {
            requireRoom(directory.requireUser("user", terms.user()));
          }
          List<Token> expired = directory.tokens().filter(Token::hasExpired).toList();
          loop.execute(
              caller.name(),
              batch -> {
                expired.forEach(each -> delete(batch, each));
                store(batch, token);
                trace(batch, "token_created", token);
              });
          expired.forEach(directory::remove);
          directory.put(token);
          return new TokenIssued(whole, statusOf(token));
        });
  }

  /** Of the tokens that the caller may manage, those that are wanted. */
  TokenList list(Caller caller, Predicate<Token> wanted) {
    return listOf(managedBy(caller, wanted));
  }

  /** Revokes what {@link #list} would give, and returns that. */
  TokenList revoke(Caller caller, Predicate<Token> wanted) {
    return directory.change(
        caller,
        () -> {
          List<Token> revoked = managedBy(caller, wanted);
          directory.requireAdminWithout(revoked::contains);
          loop.execute(caller.name(), batch -> revoked.forEach(token -> erase(batch, token)));
          revoked.forEach(directory::remove);
          return listOf(revoked);
        });
  }

  Directory directory() {
    return directory;
  }

  static void erase(Batch batch, Token token) {
    delete(batch, token);
    trace(batch, "token_revoked", token);
  }

  private List<Token> managedBy(Caller caller, Predicate<Token> wanted) {
    return directory
        .tokens()
        .filter(wanted)
        .filter(token -> !token.hasExpired())
        .filter(
            token -> caller.isAdmin() || (caller.name().equals(token.user()) && !isAdmins(token)))
        .sorted(Comparator.comparingLong(Token::createdAt).thenComparing(Token::hash))
        .toList();
  }

  private String withPin(String token) {
    return loop.read(batch -> Pin.attach(token, batch.writer().setting(Pin.SETTING).orElse(null)));
  }

  private void requireRoom(User user) {
    long held =
        directory
            .tokens()
            .filter(token -> user.name().equals(token.user()) && !token.hasExpired())
            .count();
    if (held >= MOST_PER_USER) {
      throw new ApiError(
          HttpStatus.CONFLICT,
          user.name() + " has the limit of " + MOST_PER_USER + " tokens; revoke one first");
    }
  }

  private List<Token> inAdminFile() {
    return directory.tokens().filter(token -> token.origin() == Token.Origin.ADMIN_FILE).toList();
  }

  private boolean isAdmins(Token token) {
    return !token.hasExpired() && token.roleWith(directory.holderOf(token)) == Role.ADMIN;
  }

  private TokenList listOf(List<Token> tokens) {
    return new TokenList(tokens.stream().map(this::statusOf).toList());
  }

  private TokenStatus statusOf(Token token) {
    return token.statusWith(directory.holderOf(token));
  }

  private static Token make(
      String secret, Token.Origin origin, Terms terms, @Nullable String createdBy) {
    return new Token(
        Token.hashOf(secret),
        origin,
        terms.user(),
        terms.ceiling(),
        terms.node(),
        terms.label(),
        createdBy,
        System.currentTimeMillis(),
        terms.expiresAt());
  }

  private static void store(Batch batch, Token token) {
    batch
        .writer()
        .execute(
            "INSERT INTO issued_tokens (hash, body) VALUES (?, ?)",
            token.hash(),
            StoredJson.write(token));
  }

  private static void delete(Batch batch, Token token) {
    batch.writer().execute("DELETE FROM issued_tokens WHERE hash = ?", token.hash());
  }

  private static void trace(Batch batch, String type, Token token) {
    batch.journal().appendAccessChange(batch.now(), type, token.id(), token.describe());
  }
}
