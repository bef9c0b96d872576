package dev.allot.server.access;

import dev.allot.api.format.Texts;
import dev.allot.api.wire.Role;
import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.http.ApiError;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import io.javalin.http.HttpStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The committed users, tokens and queue rights, in memory, so that judging a request needs neither
 * the loop nor the store.
 */
public final class Directory implements Participant, AutoCloseable {
  private final Map<String, User> users = new ConcurrentHashMap<>();
  private final Map<String, Token> tokensByHash = new ConcurrentHashMap<>();
  private final Map<String, Meter> meters = new ConcurrentHashMap<>();
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("allot-expiry").daemon().factory());
  private final ReentrantLock changing = new ReentrantLock();
  private @Nullable Future<?> nextExpiry;
  private volatile Map<String, Long> nodeTokenEnds = Map.of();
  private volatile QueueConfig queues = QueueConfig.INITIAL;

  public Directory() {
    timer.setRemoveOnCancelPolicy(true);
    timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Reads what is stored. */
  void load(Batch batch) {
    queues = batch.scheduler().queueConfig();
    batch.writer().forEach("SELECT body FROM users", row -> put(row.json("body", User.class)));
    batch
        .writer()
        .forEach("SELECT body FROM issued_tokens", row -> put(row.json("body", Token.class)));
    changed();
  }

  @Override
  public void committed(Batch batch) {
    if (batch.events().stream().anyMatch(Event.QueuesChanged.class::isInstance)) {
      queues = batch.scheduler().queueConfig();
      review();
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  /** Throws 401 unless the token is good. */
  Caller callerWith(String hash) {
    Token token = tokensByHash.get(hash);
    User user = token == null ? null : holderOf(token);
    if (token == null || (user == null && token.user() != null)) {
      throw ApiError.unauthorized("this server does not know the token; it may have been revoked");
    } else if (token.hasExpired()) {
      throw ApiError.unauthorized(
          "the token expired at " + Instant.ofEpochMilli(token.expiresAt()));
    }
    return new Caller(this, token, user);
  }

  /** Changes are made one at a time, so that what each has checked still holds at its commit. */
  <T> T change(Supplier<T> change) {
    changing.lock();
    try {
      T result = change.get();
      changed();
      return result;
    } finally {
      changing.unlock();
    }
  }

  /** The same, unless a change that came first has taken the caller's token or role. */
  <T> T change(Caller caller, Supplier<T> change) {
    return change(
        () -> {
          if (caller.refreshed().role() != caller.role()) {
            throw new ApiError(
                HttpStatus.CONFLICT, "the caller's role has just changed; try again");
          }
          return change.get();
        });
  }

  /** Refuses a change after which these tokens would no longer be admins', if no other is. */
  void requireAdminWithout(Predicate<Token> lost) {
    List<Token> lasting =
        tokens()
            .filter(token -> token.origin() != Token.Origin.PROCESS)
            .filter(token -> token.expiresAt() == Millis.NEVER)
            .filter(token -> token.roleWith(holderOf(token)) == Role.ADMIN)
            .toList();
    if (!lasting.isEmpty() && lasting.stream().allMatch(lost)) {
      throw new ApiError(
          HttpStatus.CONFLICT,
          "this would lock out the last admin; first make another admin's token that does not"
              + " expire");
    }
  }

  Stream<User> users() {
    return users.values().stream();
  }

  @Nullable User user(String name) {
    return users.get(name);
  }

  User requireUser(String field, String name) {
    User user = user(name);
    if (user == null) {
      throw new ApiError(
          HttpStatus.NOT_FOUND,
          field,
          "there is no user " + Texts.quote(name) + "; `allot user add` makes one");
    }
    return user;
  }

  @Nullable User holderOf(Token token) {
    return token.user() == null ? null : user(token.user());
  }

  /** Expired ones too. */
  Stream<Token> tokens() {
    return tokensByHash.values().stream();
  }

  boolean hasTokenFor(String node) {
    return nodeTokenEnds.getOrDefault(node, 0L) > System.currentTimeMillis();
  }

  QueueConfig queues() {
    return queues;
  }

  Meter meterOf(String name) {
    return meters.computeIfAbsent(name, _ -> new Meter());
  }

  void put(User user) {
    users.put(user.name(), user);
  }

  void put(Token token) {
    tokensByHash.put(token.hash(), token);
  }

  void remove(User user) {
    users.remove(user.name());
  }

  void remove(Token token) {
    tokensByHash.remove(token.hash());
  }

  Watch watch(Caller caller, Consumer<Caller> rule, Runnable end, Runnable release) {
    Watch watch =
        new Watch(
            caller,
            rule,
            end,
            closed -> {
              if (watches.remove(closed)) {
                release.run();
              }
            });
    watches.add(watch);
    // A change may have come since the caller was admitted.
    watch.review();
    return watch;
  }

  /** Also runs when a token's time is up. If the timer was early, it is simply set again. */
  private synchronized void changed() {
    long now = System.currentTimeMillis();
    if (nextExpiry != null) {
      nextExpiry.cancel(false);
    }
    long next =
        tokens().mapToLong(Token::expiresAt).filter(end -> end > now).min().orElse(Millis.NEVER);
    nextExpiry =
        next == Millis.NEVER
            ? null
            : timer.schedule(this::changed, next - now, TimeUnit.MILLISECONDS);
    nodeTokenEnds =
        tokens()
            .filter(token -> token.node() != null)
            .collect(Collectors.toMap(Token::node, Token::expiresAt, Math::max));
    review();
  }

  private void review() {
    watches.forEach(Watch::review);
  }
}
