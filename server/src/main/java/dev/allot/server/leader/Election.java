package dev.allot.server.leader;

import dev.allot.server.store.Lease;
import dev.allot.server.store.NewerFormat;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Replica;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Tenure;
import dev.allot.server.store.Unavailable;
import dev.allot.server.support.Waits;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's life among others on one database: it follows the log, takes the lease when that is
 * free, leads until it loses it, and follows again.
 */
public final class Election implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  private static final long LOOK_MILLIS = 200;
  private static final long RENEW_MILLIS = 400;

  private record Lead(Tenure tenure, Reign reign) {}

  private final Store store;
  private final Lease lease;
  private final URI url;
  private final Reign.Beginning beginning;
  private final Standby standby;
  private final CompletableFuture<Void> settled = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean closing;
  private volatile Standing aside = Standby.unready("the server is starting");
  private volatile @Nullable Lead lead;

  private @Nullable Replica replica;
  private Lease.@Nullable Holder firstSeen;

  /** A tenure that is over, but that the database has not been told of. */
  private @Nullable Tenure ended;

  private boolean troubled;

  public Election(Store store, Postgres database, URI url, Reign.Beginning beginning) {
    this.store = store;
    this.lease = new Lease(database);
    this.url = url;
    this.beginning = beginning;
    this.standby = new Standby(store);
  }

  /** Returns once this server leads, or has seen that another is alive and does. */
  public void enter() {
    Thread.ofPlatform().name("allot-election").daemon().start(this::run);
    Waits.result(settled);
  }

  public Standing standing() {
    Lead present = lead;
    return present != null && !present.reign().stopped().isDone() && present.tenure().confirm()
        ? present.reign().standing()
        : aside;
  }

  /** Completes exceptionally if the server can neither lead nor follow. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  /** A leader hands over at once. */
  @Override
  public void close() {
    closing = true;
    wake();
    stopped.exceptionally(_ -> null).join();
  }

  private void run() {
    Throwable fatal = null;
    try {
      while (!closing) {
        step();
        pause();
      }
    } catch (Throwable e) {
      fatal = e;
    }
    aside = Standby.unready("the server is stopping");
    try (lease) {
      giveUp();
    } catch (RuntimeException e) {
      LOG.debug("The lease is left to run out", e);
    }
    if (fatal == null) {
      stopped.complete(null);
    } else {
      stopped.completeExceptionally(fatal);
      settled.completeExceptionally(fatal);
    }
  }

  private void step() {
    try {
      giveUp();
      Optional<Lease.Holder> holder = lease.holder();
      if (settled.isDone()) {
        point(holder);
      }
      Replica warm = follow();
      if (holder.isEmpty()) {
        lease.take(url).ifPresent(tenure -> lead(tenure, warm));
      } else if (firstSeen == null) {
        firstSeen = holder.get();
      } else if (!firstSeen.equals(holder.get())) {
        point(holder);
        settled.complete(null);
      }
      troubled = false;
    } catch (NewerFormat e) {
      throw e;
    } catch (Unavailable | StoreFailure e) {
      if (!troubled) {
        LOG.warn("This server stands by until it can use the store: {}", e.getMessage());
      }
      if (!settled.isDone() && e instanceof StoreFailure) {
        throw e;
      }
      troubled = true;
      aside = standby.leaderless();
      store.reconnect();
    }
  }

  private void point(Optional<Lease.Holder> holder) {
    // A lease under this server's own address is that of the process before it.
    aside =
        holder
            .map(Lease.Holder::url)
            .filter(leader -> !leader.equals(url))
            .map(standby::behind)
            .orElseGet(standby::leaderless);
  }

  private Replica follow() {
    if (replica == null) {
      replica = new Replica(store);
    }
    return replica.catchUp();
  }

  private void lead(Tenure tenure, Replica warm) {
    ended = tenure;
    replica = null;
    tenure.whenLost(this::wake);
    tenure.whenLost(store::reconnect);
    try (ScheduledExecutorService renewals = renewing(tenure)) {
      try (Reign reign = beginning.begin(tenure, warm.catchUp())) {
        lead = new Lead(tenure, reign);
        aside = standby.leaderless();
        LOG.info("This server leads, in epoch {}", tenure.epoch());
        settled.complete(null);
        while (!closing && !tenure.isLost() && !reign.stopped().isDone()) {
          pause();
        }
        if (reign.stopped().isDone()) {
          Waits.result(reign.stopped());
        } else if (tenure.isLost()) {
          throw new Unavailable("its lease could not be renewed", null);
        }
      } finally {
        lead = null;
        renewals.shutdown();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed renewal loses the tenure, and ends them.
  private ScheduledExecutorService renewing(Tenure tenure) {
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("allot-lease").daemon().factory());
    thread.scheduleWithFixedDelay(
        () -> lease.renew(tenure), RENEW_MILLIS, RENEW_MILLIS, TimeUnit.MILLISECONDS);
    return thread;
  }

  private void giveUp() {
    if (ended != null) {
      lease.giveUp(ended);
      ended = null;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop, and an early return only makes them look.
  private synchronized void pause() {
    try {
      if (!closing) {
        wait(LOOK_MILLIS);
      }
    } catch (InterruptedException e) {
      closing = true;
    }
  }

  private synchronized void wake() {
    notifyAll();
  }
}
