package dev.allot.server.access;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.Identity;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.UserLimit;
import dev.allot.core.quota.QueueAccess;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import io.javalin.http.HttpStatus;
import io.javalin.websocket.WsContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whoever sent a request, with the rights that they had then. Refusals are {@link ApiError}s. */
public final class Caller {
  /** Under this name, an agent's socket holds its caller. */
  public static final String ATTRIBUTE = "caller";

  private static final int STREAM_RETRY_SECONDS = 5;

  /** Whose a node's name is, when an agent asks for it. */
  public enum Claim {
    NEW,
    OWN,
    ANOTHERS
  }

  private final Directory directory;
  private final Token token;
  private final @Nullable User user;

  Caller(Directory directory, Token token, @Nullable User user) {
    this.directory = directory;
    this.token = token;
    this.user = user;
  }

  public static Caller of(WsContext socket) {
    return requireNonNull(socket.<Caller>attribute(ATTRIBUTE));
  }

  /** The user's name, or for a token without one, a text that no user can have as theirs. */
  public String name() {
    return user == null ? "token:" + token.id() : user.name();
  }

  public Role role() {
    return token.roleWith(user);
  }

  public boolean isAdmin() {
    return role() == Role.ADMIN;
  }

  public boolean may(QueueAccess.Right right, String queue) {
    return isAdmin()
        || (role() == Role.USER
            && directory.queues().allows(queue, right, name(), requireNonNull(user).groups()));
  }

  public void require(QueueAccess.Right right, String queue) {
    if (!may(right, queue)) {
      throw switch (right) {
        case SUBMIT -> lacks(right, queue, "queue", "submit to");
        case ADMINISTER -> lacks(right, queue, null, "administer");
        case PRIORITY -> lacks(right, queue, "priority", "use a priority above 0 in");
        case PRODUCTION -> lacks(right, queue, "tier", "use the production tier in");
      };
    }
  }

  /** Whether something of {@code owner}'s in this queue is the caller's business. */
  public boolean oversees(String owner, String queue) {
    return name().equals(owner) || may(QueueAccess.Right.ADMINISTER, queue);
  }

  public int limit(UserLimit limit) {
    return Limits.of(limit, role(), user == null ? Map.of() : user.limits());
  }

  /** The same token's caller now. Throws if the token is no longer good. */
  public Caller refreshed() {
    return directory.callerWith(token.hash());
  }

  /** Has another user's rights and limits, within what this token allows. */
  public Caller actingFor(String name) {
    if (name.equals(name())) {
      return this;
    }
    User other = directory.user(name);
    if (other == null) {
      throw new ApiError(HttpStatus.CONFLICT, "there is no user " + name + " to run the job as");
    }
    return new Caller(directory, token, other);
  }

  /** Counts against the rate limit. */
  public void spend(int requests) {
    int rate = limit(UserLimit.RATE);
    long wait = rate == Limits.NONE ? 0 : directory.meterOf(name()).spend(requests, rate);
    if (wait > 0) {
      throw ApiError.tooMany(Problem.RATE_LIMIT, wait, over(UserLimit.RATE, "requests a second"));
    }
  }

  /** Counts a stream as open until the watch is closed. {@code end} runs if the rule fails. */
  public Watch openStream(Consumer<Caller> rule, Runnable end) {
    Meter meter = directory.meterOf(name());
    if (!meter.openStream(limit(UserLimit.STREAMS))) {
      throw ApiError.tooMany(
          Problem.PLAIN, STREAM_RETRY_SECONDS, over(UserLimit.STREAMS, "open streams"));
    }
    return directory.watch(this, rule, end, meter::closeStream);
  }

  /** For an agent's socket: runs {@code end} once the token is no longer good for one. */
  public Watch whenRevoked(Runnable end) {
    return directory.watch(this, Audience.AGENTS::admit, end, () -> {});
  }

  /** Why this token cannot speak for the node, if it cannot. */
  public Optional<String> refusalToJoin(String node, Claim claim) {
    if (token.node() != null) {
      return node.equals(token.node())
          ? Optional.empty()
          : Optional.of("its token is good only for node '" + token.node() + "'");
    } else if (claim == Claim.OWN || isAdmin() || token.origin() == Token.Origin.PROCESS) {
      return Optional.empty();
    } else if (claim == Claim.ANOTHERS) {
      return Optional.of(
          ("node '%1$s' belongs to another agent; start this one with that agent's data directory,"
                  + " with another name, or with a token from `allot token create --role agent"
                  + " --node %1$s`")
              .formatted(node));
    }
    return directory.hasTokenFor(node)
        ? Optional.of("node '" + node + "' has a token of its own, and joins only with that")
        : Optional.empty();
  }

  /** The sentence of a refusal by a limit. */
  String over(UserLimit limit, String what) {
    return "%s has a limit of %d %s".formatted(name(), limit(limit), what)
        + (user == null
            ? ""
            : "; an admin raises it with `allot user set %s --limit %s=N`"
                .formatted(name(), Json.name(limit)));
  }

  Token token() {
    return token;
  }

  Identity identity() {
    return new Identity(token.statusWith(user), user == null ? null : user.status());
  }

  private ApiError lacks(
      QueueAccess.Right right, String queue, @Nullable String field, String deed) {
    return new ApiError(
        HttpStatus.FORBIDDEN,
        field,
        "%s may not %s queue '%s'; access.%s in the queue file says who may"
            .formatted(name(), deed, queue, Json.name(right)));
  }
}
