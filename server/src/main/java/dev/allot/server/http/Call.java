package dev.allot.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.core.text.Suggestions;
import dev.allot.server.access.Caller;
import dev.allot.server.access.Watch;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.support.Waits;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.util.MultiMap;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** One request. Every accessor refuses bad input with an error that names the parameter. */
public final class Call {
  public static final int MAX_LIMIT = 1000;

  private static final int DEFAULT_LIMIT = 100;
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
  private static final long LATEST_SECOND = 1_000_000_000_000L;

  private final Context context;
  private final Map<String, String> parameters = new HashMap<>();
  private @Nullable Caller caller;

  /** What has been required of the caller, which must go on holding while the call lasts. */
  private Consumer<Caller> rule;

  Call(Context context, Routes.Route route, @Nullable Caller caller) {
    this.context = context;
    this.caller = caller;
    this.rule = route.audience()::admit;
    List<String> known = route.parameters();
    String query = context.queryString();
    if (query != null) {
      decode(query)
          .forEach(
              (name, values) -> {
                if (!known.contains(name)) {
                  String hint =
                      known.isEmpty() ? "this route takes none" : Suggestions.hint(name, known);
                  throw new InputException(Texts.printable(name), 0, "unknown parameter; " + hint);
                } else if (values.size() > 1) {
                  throw new InputException(name, 0, "is given more than once");
                }
                parameters.put(name, values.getFirst());
              });
    }
  }

  /** Not for a route that needs no token. */
  public Caller caller() {
    return requireNonNull(caller);
  }

  /** Applies a rule that throws to refuse: now, and for as long as a {@link #watch} is open. */
  public void require(Consumer<Caller> more) {
    more.accept(caller());
    rule = rule.andThen(more);
  }

  /** For a call that stays open. {@code end} runs if its caller loses the right to it. */
  public Watch watch(Runnable end) {
    return caller().openStream(rule, end);
  }

  /** A write in the caller's name. The command may throw an {@link ApiError} before any change. */
  public <T> T write(Loop loop, Function<Batch, T> command) {
    return Waits.result(
        loop.write(
            caller().name(),
            batch -> {
              try {
                return CompletableFuture.completedFuture(command.apply(batch));
              } catch (ApiError refusal) {
                return CompletableFuture.failedFuture(refusal);
              }
            }));
  }

  /**
   * The {@code {id}} of the path. Text that no job could have as its id gives 0, which none has.
   */
  public long id() {
    String id = context.pathParam("id");
    return NUMBER.matcher(id).matches() ? Long.parseLong(id) : 0;
  }

  public String pathPart(String name) {
    return context.pathParam(name);
  }

  public ApiError noSuchJob() {
    return new ApiError(
        HttpStatus.NOT_FOUND, "id", "there is no job " + Texts.quote(context.pathParam("id")));
  }

  public @Nullable String header(String name) {
    return context.header(name);
  }

  public @Nullable String text(String name) {
    return parameters.get(name);
  }

  /** A parameter that is given without a value is true. */
  public boolean flag(String name, boolean otherwise) {
    String text = text(name);
    return text == null ? otherwise : text.isEmpty() || Value.of(name, text).bool();
  }

  public @Nullable Integer integer(String name, int min, int max) {
    String text = text(name);
    return text == null ? null : Value.of(name, text).integer(min, max);
  }

  /** An id, a sequence number or a cursor that is one. */
  public @Nullable Long number(String name) {
    String text = matching(name, NUMBER, "a whole number");
    return text == null ? null : Long.valueOf(text);
  }

  public @Nullable String matching(String name, Pattern form, String expected) {
    String text = text(name);
    if (text != null && !form.matcher(text).matches()) {
      throw new InputException(name, 0, Texts.quote(text) + " is not " + expected);
    }
    return text;
  }

  /** Seconds since the epoch, as milliseconds. */
  public @Nullable Long time(String name) {
    String text = text(name);
    return text == null
        ? null
        : Math.round(Value.of(name, text).number(0, LATEST_SECOND) * Millis.SECOND);
  }

  /** Constants with commas between them; none if the parameter is absent. */
  public <E extends Enum<E>> Set<E> choices(String name, Class<E> type) {
    Set<E> chosen = EnumSet.noneOf(type);
    String text = text(name);
    if (text != null) {
      Stream.of(text.split(",", -1)).forEach(each -> chosen.add(Value.of(name, each).choice(type)));
    }
    return chosen;
  }

  public int limit() {
    return requireNonNullElse(integer("limit", 1, MAX_LIMIT), DEFAULT_LIMIT);
  }

  public byte[] body(int maxBytes) throws IOException {
    long stated = context.req().getContentLengthLong();
    if (stated <= maxBytes) {
      byte[] body =
          context.req().getInputStream().readNBytes(stated < 0 ? maxBytes + 1 : (int) stated);
      if (body.length <= maxBytes) {
        // A body can be held back until long after its token was revoked.
        caller = caller().refreshed();
        rule.accept(caller);
        return body;
      }
    }
    throw new ApiError(
        HttpStatus.CONTENT_TOO_LARGE,
        "the body is larger than the limit of " + Units.format(Resources.DISK, maxBytes));
  }

  public void reply(Object record) {
    reply(HttpStatus.OK, record);
  }

  public void reply(HttpStatus status, Object record) {
    context.status(status);
    reply("application/json", Json.bytes(record));
  }

  public void reply(String contentType, byte[] body) {
    context.res().setContentLength(body.length);
    try {
      stream(contentType).write(body);
    } catch (IOException e) {
      throw new ApiError(HttpStatus.BAD_REQUEST, "the request broke off");
    }
  }

  /** Replies 304 to a caller that already has the body with this entity tag. */
  public void replyUnlessKnown(String tag, String contentType, byte[] body) {
    context.header("ETag", tag);
    if (tag.equals(header("If-None-Match"))) {
      context.status(HttpStatus.NOT_MODIFIED).contentType(contentType);
    } else {
      reply(contentType, body);
    }
  }

  public void replyHeader(String name, String value) {
    context.header(name, value);
  }

  /** For a reply that is written as it comes. */
  public OutputStream stream(String contentType) throws IOException {
    context.contentType(contentType);
    return context.res().getOutputStream();
  }

  private static MultiMap<String> decode(String query) {
    try {
      return UrlEncoded.decodeQuery(query);
    } catch (IllegalArgumentException e) {
      throw new InputException("", 0, "the query is not percent-encoded UTF-8");
    }
  }
}
