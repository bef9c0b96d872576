package dev.allot.agent.storage;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Does each disk's work in order, so that one that hangs holds up no other. */
final class DiskQueues {
  private static final Duration FAREWELL = Duration.ofSeconds(10);

  private final ExecutorService workers =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("disk").daemon().factory());
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final Map<String, CompletableFuture<?>> last = new ConcurrentHashMap<>();

  /** No work begins before this. */
  void open() {
    opened.complete(null);
  }

  synchronized <T> CompletableFuture<T> add(String disk, Callable<T> work) {
    CompletableFuture<T> result =
        last.getOrDefault(disk, opened).handleAsync((_, _) -> call(work), workers);
    last.put(disk, result);
    var _ = result.whenComplete((_, _) -> last.remove(disk, result));
    return result;
  }

  /** Completes when all that was added so far is done. */
  CompletableFuture<Void> drained() {
    return CompletableFuture.allOf(last.values().toArray(CompletableFuture<?>[]::new))
        .exceptionally(_ -> null);
  }

  /** Gives the work in hand a little time to finish. */
  void linger() {
    if (opened.isDone()) {
      drained().completeOnTimeout(null, FAREWELL.toMillis(), TimeUnit.MILLISECONDS).join();
    }
  }

  void stop() throws InterruptedException {
    workers.shutdownNow();
    var _ = workers.awaitTermination(FAREWELL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static <T> T call(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }
}
