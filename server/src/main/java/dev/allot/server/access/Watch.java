package dev.allot.server.access;

import dev.allot.server.http.ApiError;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges a connection that stays open again whenever users, tokens or queues change. */
public final class Watch implements AutoCloseable {
  private final Consumer<Caller> rule;
  private final Runnable end;
  private final Consumer<Watch> release;
  private volatile Caller caller;
  private volatile @Nullable ApiError refusal;

  Watch(Caller caller, Consumer<Caller> rule, Runnable end, Consumer<Watch> release) {
    this.caller = caller;
    this.rule = rule;
    this.end = end;
    this.release = release;
  }

  /** The caller with the rights that they have now. Throws if those are no longer enough. */
  public Caller check() {
    ApiError found = refusal;
    if (found != null) {
      throw found;
    }
    return caller;
  }

  @Override
  public void close() {
    release.accept(this);
  }

  synchronized void review() {
    if (refusal == null) {
      try {
        Caller present = caller.refreshed();
        rule.accept(present);
        caller = present;
      } catch (ApiError e) {
        refusal = e;
        // Reviews are made on the loop too, which must not wait for a socket.
        Thread.startVirtualThread(end);
      }
    }
  }
}
