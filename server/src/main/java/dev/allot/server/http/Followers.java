package dev.allot.server.http;

import dev.allot.server.access.Watch;
import dev.allot.server.loop.Changes;
import dev.allot.server.support.Bell;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The streams that are open. Each costs a parked virtual thread, and none has a backlog. */
public final class Followers implements AutoCloseable {
  private static final int MOST = 10_000;

  private final Changes changes;
  private final Set<Bell> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  public Followers(Changes changes) {
    this.changes = changes;
  }

  /**
   * Answers the call with a stream that hears of a job's changes, or {@link Changes#EVERYTHING}.
   */
  public Follower open(Call call, long job) throws IOException {
    if (count() >= MOST) {
      throw new ApiError(
          HttpStatus.SERVICE_UNAVAILABLE, "the limit of " + MOST + " open streams is reached");
    }
    OutputStream out = call.stream("application/x-ndjson");
    Bell bell = new Bell();
    Watch watch = call.watch(bell::ring);
    open.add(bell);
    Changes.Subscription subscription = changes.subscribe(job, bell);
    return new Follower(
        out,
        bell,
        watch,
        () -> closed,
        () -> {
          subscription.close();
          open.remove(bell);
        });
  }

  public int count() {
    return open.size();
  }

  /** Ends every stream. */
  @Override
  public void close() {
    closed = true;
    open.forEach(Bell::ring);
  }
}
