package dev.allot.server.http;

import dev.allot.api.wire.Json;
import dev.allot.core.Millis;
import dev.allot.server.access.Caller;
import dev.allot.server.access.Watch;
import dev.allot.server.loop.Stopped;
import dev.allot.server.support.Bell;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** One stream of JSON lines. A write throws once its reader has gone, or has stalled too long. */
public final class Follower implements AutoCloseable {
  /** Only a write reveals that a reader has vanished. */
  private static final long KEEP_ALIVE_MILLIS = 5 * Millis.SECOND;

  private final OutputStream out;
  private final Bell bell;
  private final Watch watch;
  private final BooleanSupplier stopping;
  private final Runnable release;
  private long lastWrite = System.nanoTime();

  Follower(OutputStream out, Bell bell, Watch watch, BooleanSupplier stopping, Runnable release) {
    this.out = out;
    this.bell = bell;
    this.watch = watch;
    this.stopping = stopping;
    this.release = release;
  }

  /** Its reader, with the rights that they have now. */
  public Caller caller() {
    return watch.check();
  }

  public void send(Object record) throws IOException {
    watch.check();
    out.write(Json.bytes(record));
    endLine();
  }

  /** Makes a wait return. Any thread may call it. */
  public void wake() {
    bell.ring();
  }

  /** Passes on what was sent, and waits until there may be more to send. */
  public void awaitChange() throws IOException, InterruptedException {
    boolean changed;
    do {
      changed = awaitChange(KEEP_ALIVE_MILLIS);
    } while (!changed);
  }

  /** The same, for a limited time; returns whether anything may have changed. */
  public boolean awaitChange(long millis) throws IOException, InterruptedException {
    if (System.nanoTime() - lastWrite >= TimeUnit.MILLISECONDS.toNanos(KEEP_ALIVE_MILLIS)) {
      endLine();
    }
    out.flush();
    boolean changed = !stopping.getAsBoolean() && bell.await(millis);
    if (stopping.getAsBoolean()) {
      throw new Stopped();
    }
    watch.check();
    return changed;
  }

  @Override
  public void close() {
    watch.close();
    release.run();
  }

  private void endLine() throws IOException {
    out.write('\n');
    lastWrite = System.nanoTime();
  }
}
